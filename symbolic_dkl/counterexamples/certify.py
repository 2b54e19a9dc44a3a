"""From a point that seems faulty to a certificate that the core accepts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, permutations, product

from symbolic_dkl.core.enclosures.balls import Evaluator, precision
from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.kernel.certificate import Certificate, Certified, obligation
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.logic import conjuncts, disjuncts, in_range, negation
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import FALSE, Term, bind, body_at, call, infinity, term
from symbolic_dkl.counterexamples.numbers import closed, tidied
from symbolic_dkl.counterexamples.probe import Point, is_analytic
from symbolic_dkl.numerics.solving import all_seams, solutions
from symbolic_dkl.prover.engine.context import Context, Effort, Search
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, cases, have

_BITS = (128, 640, 4096, 32768)
_TIDYING_STEPS = 400
_SMALL_POINTS = tuple(map(term, (0, 1, -1, 30, -30, Fraction(1, 2), 3)))
_MOST_POINTS = 250


def witnesses(claim: Claim, point: Point) -> list[dict[str, str]]:
    """The point as text: tidied, and then as it was built, which makes its defining equations evident."""
    values = closed(point)
    raw = {x.name: str(values[x]) for x in claim.variables}
    tidy = {x.name: str(tidied(values[x])) for x in claim.variables}
    return [raw] if tidy == raw else [tidy, raw]


def certify(
    claim: Claim, point: Point, verdict: Certified, search: Search, effort: Effort
) -> Certificate | None:
    return certify_one_of(claim, witnesses(claim, point), verdict, search, effort)


def certify_one_of(
    claim: Claim,
    spellings: list[dict[str, str]],
    verdict: Certified,
    search: Search,
    effort: Effort,
    tests: Sequence[Term] = (),
) -> Certificate | None:
    """The spellings are of one witness: the tidiest first, and last the one that is easiest to check.

    `tests` are the coordinates of a point at which a universal goal seemed to fail.
    """
    context = Context(search, search.nothing_known, effort)
    *tidy, witness = spellings
    with suppress(ClaimError, Refused):
        lemmas, rest = _evaluated(obligation(claim, verdict, witness).goal, search)
        if FALSE in rest:
            return None
        for better in tidy:
            # A tidy witness must also be shown to meet the equations, which is worth only a little work.
            with search.at_most(_TIDYING_STEPS):
                shown, ties = _evaluated(obligation(claim, verdict, better).goal, search)
                hard = [part for part in ties if is_analytic(part)]
                easy = [part for part in ties if part not in hard]
                if (proved := _prove_in_turn(context.at(Effort.ROUTINE), easy)) is not None:
                    witness, lemmas, rest = better, shown + proved, hard
        if (proved := _prove_in_turn(context, rest, tests)) is not None:
            return Certificate(verdict, have(lemmas + proved, ASSUMPTION), witness)
    return None


def _by_evaluation(formula: Term, search: Search) -> Fact | bool | None:
    """The formula as a fact, False if it certainly fails, or None."""
    if (bounded := _over_its_range(formula)) is not None:
        termwise = _by_evaluation(bounded, search)
        return _beyond_its_range(formula, termwise) if isinstance(termwise, Fact) else termwise
    for bits in _BITS[: 2 if formula.op == "==" or is_analytic(formula) else None]:
        search.spend(1 + formula.size * bits // 4000)
        with precision(bits):
            holds = Evaluator({}).holds(formula)
        if holds is not None:
            return holds and Fact(formula, Proof("apply", ("evaluation", formula, bits)))
    return None


def _over_its_range(formula: Term) -> Term | None:
    """`ForAll(low > k or k > high or p, k)`, which says that a sum's terms exist, as a finite formula."""
    k = formula.bound
    if formula.op != "ForAll" or formula.args[1:] or k is None or k.sort is not Sort.INTEGER:
        return None
    match disjuncts(formula.args[0]):
        case (Term(op=">", args=(low, first)), Term(op=">", args=(second, high)), *_):
            if first is second is k and not low.free and not high.free:
                return bind("ForAll", k, formula.args[0], low, high)
    return None


def _beyond_its_range(formula: Term, termwise: Fact) -> Fact:
    k = formula.bound
    assert k is not None
    proof = by("instance", termwise.formula, k, premises=(termwise.proof,)).proof
    for outside in disjuncts(formula.args[0])[:2]:
        proof = cases(outside, Proof("otherwise", (outside,), (ASSUMPTION,)), proof)
    return Fact(formula, Proof("fix", (k,), (proof,)))


def _evaluated(goal: Term, search: Search) -> tuple[list[Fact], list[Term]]:
    """The conjuncts that evaluation shows, and the others; among those `False`, if one fails."""
    outcomes = {part: _by_evaluation(part, search) for part in conjuncts(goal)}
    rest = [FALSE if found is False else part for part, found in outcomes.items() if not found]
    return [found for found in outcomes.values() if isinstance(found, Fact)], rest


def _prove_in_turn(context: Context, goals: list[Term], tests: Sequence[Term] = ()) -> list[Fact] | None:
    facts = []
    for goal in goals:
        if (proof := _by_an_instance(context.at(Effort.ROUTINE), goal, tests) or context.prove(goal)) is None:
            return None
        facts.append(Fact(goal, proof))
        context = context.assuming(goal)
    return facts


def _by_an_instance(context: Context, goal: Term, tests: Sequence[Term]) -> Proof | None:
    """Prove that a body does not hold throughout its range, by a point of the range where it does not."""
    for case in disjuncts(goal):
        if case.op != "not" or (universal := case.args[0]).op != "ForAll":
            continue
        for points in islice(_instances(universal, tests), _MOST_POINTS):
            if absurd := _absurd_at(context, universal, points):
                denial = cases(universal, have([Fact(FALSE, absurd)], ASSUMPTION), ASSUMPTION)
                return Proof("otherwise", (case,), (denial,))
    return None


def _instances(universal: Term, tests: Sequence[Term]) -> Iterator[Sequence[Term]]:
    """Values for its variable, and for those of the `ForAll`s directly inside it."""
    depth, inner = 0, universal
    while inner.op == "ForAll":
        depth, inner = depth + 1, inner.args[0]
    yield from islice(permutations(tests, depth), _MOST_POINTS // 2)
    yield from ((point,) for point in _suspects(universal))
    if not is_analytic(universal):
        points = product(_SMALL_POINTS, repeat=depth) if depth < 5 else ()
        yield from sorted(points, key=lambda point: sum(x is not _SMALL_POINTS[0] for x in point))


def _absurd_at(context: Context, universal: Term, points: Sequence[Term]) -> Proof | None:
    """A proof of False from the universal formula."""
    stages = [universal]
    for point in points:
        if not point.fits(stages[-1].bound or point):
            return None
        stages.append(body_at(stages[-1], point))
    context.spend(1)
    with precision(_BITS[0]):
        if Evaluator({}, [1000]).holds(stages[-1]):
            return None
    holds = Fact(universal, ASSUMPTION)
    for stage, point in zip(stages, points, strict=False):
        if (inside := context.fact(in_range(stage, point))) is None:
            return None
        holds = by("instance", stage, point, premises=(holds.proof, inside.proof))
    fails = context.fact(negation(stages[-1]))
    return context.using([holds, fails], FALSE) if fails else None


def _suspects(universal: Term) -> Iterator[Term]:
    """The places where the body changes, and points between and beside them."""
    x = universal.bound
    assert x is not None
    roots = (root for seam in all_seams(universal.args[0]) for root in solutions(*seam, x))
    places = list(dict.fromkeys(tidied(root) for root in roots if not root.free and not infinity(root)))[:8]
    between = ((a + b) / 2 for index, a in enumerate(places) for b in places[:index])
    for place in (*places, *between, *(place + side for place in places for side in (1, -1))):
        yield tidied(call("floor", place) if x.sort is Sort.INTEGER else place)
