"""The search for a path along which the two sides of a `Lesssim` have an unbounded ratio."""

from collections.abc import Iterable, Iterator
from itertools import islice

from flint import arb, fmpq

from symbolic_dkl.core.enclosures.balls import Evaluator, NoValue, precision
from symbolic_dkl.core.kernel.certificate import Certificate
from symbolic_dkl.core.models.model import needs_a_model
from symbolic_dkl.core.models.witness import PATH
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import meaning
from symbolic_dkl.core.semantics.rates import factors, with_given_factors
from symbolic_dkl.core.syntax.logic import conjuncts
from symbolic_dkl.core.syntax.parser import Declarations, parse
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import TRUE, Term, fresh, substitute, var
from symbolic_dkl.counterexamples.certify import certify_one_of
from symbolic_dkl.counterexamples.numbers import closed, tidied
from symbolic_dkl.counterexamples.points import Scale
from symbolic_dkl.counterexamples.search import Hunt
from symbolic_dkl.prover.engine.context import Effort, Search

# How a variable may move as s grows, from its value c at a point that meets the hypotheses.
_COURSES = (
    "c",
    "s",
    "1/s",
    "2*s",
    "s**2",
    "1/s**2",
    "exp(-s)",
    "1 - 1/s",
    "1 + 1/s",
    "c + 1/s",
    "ceiling(2**s)",
    "-s",
)
_STEPS = tuple(fmpq(2) ** k for k in (6, 12, 24, 48))
# Sums are added up term by term.
_SHORT_STEPS = tuple(fmpq(2) ** k for k in (1, 2, 4, 8))
_MOST_PATHS = {Effort.THOROUGH: 150, Effort.EXHAUSTIVE: 1_500}
_MOST_ATTEMPTS = 4
_PROOF_STEPS = 2_000
_BITS = 256
Path = dict[Term, Term]


def find_path(claim: Claim, search: Search, effort: Effort) -> Certificate | None:
    plain = with_given_factors(claim)
    if claim.goal.op != "Lesssim" or effort not in _MOST_PATHS or needs_a_model(plain):
        return None
    step = fresh(var("s", Sort.INTEGER), *plain.variables)
    paths = islice(_paths(plain, factors(claim).values(), step, search), _MOST_PATHS[effort])
    for path in islice((p for p in paths if _seems_unbounded(plain, p, step, search)), _MOST_ATTEMPTS):
        witness = {**{x.name: str(tidied(path[x])) for x in plain.variables}, PATH: step.name}
        with search.on_credit(_PROOF_STEPS), search.at_most(_PROOF_STEPS):
            if certificate := certify_one_of(claim, [witness], "refuted", search, Effort.THOROUGH):
                return certificate
    return None


def _paths(claim: Claim, roomy: Iterable[Term], step: Term, search: Search) -> Iterator[Path]:
    """Those in which few variables move come first. One that an equation defines follows the others."""
    sampler = Hunt(Claim(TRUE, claim.given), search).sampler
    point = next(filter(None, (sampler.draw(Scale.PLAIN) for _ in range(20))), {})
    # A factor of a hypothesis must leave room for the others to move.
    start = {
        **dict.fromkeys(claim.variables, parse("1")),
        **closed(point),
        **dict.fromkeys(roomy, parse("2")),
    }
    definitions = _definitions(claim)
    moving = [x for x in claim.variables if x not in definitions and x.name not in claim.declared.constants]
    options = [
        [course for text in _COURSES if (course := _course(text, start[x], step)).fits(x)] for x in moving
    ]
    for x, own in zip(moving, options, strict=True):
        own[1:1] = _edges(claim, x)
    for weight in range(1, sum(map(len, options))):
        for levels in _adding_up_to(weight, [*map(len, options)]):
            path = start | {x: own[k] for x, own, k in zip(moving, options, levels, strict=True)}
            followers = {x: value for x, value in path.items() if value.free - {step}} | definitions
            for x, value in followers.items():
                path[x] = substitute(value, path)
            if all(value.free <= {step} for value in path.values()):
                yield path


def _edges(claim: Claim, x: Term) -> list[Term]:
    """The terms in other variables by which the hypotheses bound it. A rate is often worst there."""
    bounds = (part for given in claim.given for part in conjuncts(given) if part.op in ("<=", ">="))
    ends = (end for part in bounds if x in part.args for end in part.args)
    return [end for end in ends if end.free and x not in end.free and end.fits(x)]


def _course(text: str, start: Term, step: Term) -> Term:
    return substitute(parse(text, Declarations(("s",))), {var("s", Sort.INTEGER): step, var("c"): start})


def _adding_up_to(weight: int, counts: list[int]) -> Iterator[tuple[int, ...]]:
    if not counts:
        yield from [()] * (weight == 0)
        return
    for first in range(min(weight + 1, counts[0])):
        yield from ((first, *rest) for rest in _adding_up_to(weight - first, counts[1:]))


def _definitions(claim: Claim) -> Path:
    """In an order in which each uses only earlier ones."""
    found: Path = {}
    for equation in (part for given in claim.given for part in conjuncts(given) if part.op == "=="):
        for x, value in (equation.args, equation.args[::-1]):
            value = substitute(value, found)
            if x.op == "var" and x not in found and x not in value.free and value.fits(x):
                found = {**{y: substitute(old, {x: value}) for y, old in found.items()}, x: value}
                break
    return found


def _seems_unbounded(claim: Claim, path: Path, step: Term, search: Search) -> bool:
    search.spend(3)
    a, b = (substitute(side, path) for side in claim.goal.args)
    conditions = [substitute(meaning(given), path) for given in claim.given]
    ratios = []
    with precision(_BITS):
        for s in _SHORT_STEPS if a.binders or b.binders else _STEPS:
            at = Evaluator({step: s}, [600])
            try:
                if any(at.holds(condition) is False for condition in conditions) or not at.value(b) > 0:
                    return False
                ratios.append(arb(at.value(a)) / at.value(b))
            except NoValue:
                return False
        # The steps are squared each time, so a logarithm doubles and even its logarithm keeps its pace.
        first, *_, last = gains = [
            later - earlier for earlier, later in zip(ratios, ratios[1:], strict=False)
        ]
        return bool(all(gain > 0 for gain in gains) and last > first / 2)
