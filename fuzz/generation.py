"""A claim from a seed: made by a grammar, or a true step with a few changes."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from random import Random

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import Claim, read_claim
from symbolic_dkl.core.syntax import terms
from symbolic_dkl.core.syntax.parser import Declarations, parse
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import Term, call, infinity, substitute, subterms, term
from tests.core import reference_values

DECLARED = Declarations(integers=("n", "m"))


def _terms(sources: str) -> list[Term]:
    return [parse(source, DECLARED) for source in sources.split()]


def _step(line: str) -> Claim:
    goal, *given = line.split(";")
    return read_claim({"claim": goal, "given": given, "integers": DECLARED.integers})


STEPS = [
    _step(line)
    for line in Path(__file__).with_name("steps.txt").read_text(encoding="utf-8").splitlines()
    if not line.startswith("#")
]
_HAIRS = _terms("1e-30 -1e-30")
_STAND_INS = _terms("0 0 1 -1 2 1/2 -x x-1 x+1 2*x x**2 Abs(x) 1/x y x*y n n-1 n+1 2*n -n m")
_WRAPPERS = _terms("z*x/x sqrt(z)**2 sqrt(z**2) exp(log(z)) log(exp(z)) z*x**0 z+0*log(x) z+0**x 1/(1/z) -z")
KINDRED = [
    *(RELATIONS, ("add", "mul"), ("Min", "Max"), ("floor", "ceiling"), ("Sum", "Product")),
    *(("sin", "cos", "tan"), ("asin", "acos", "atan"), ("sinh", "cosh", "tanh"), ("erf", "erfc")),
    *(("log", "sqrt", "exp", "Abs"), ("gamma", "factorial")),
]
_OTHER_STRICTNESS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "<", "!=": ">="}


def claim_from(seed: int) -> Claim:
    """The first seeds give each step made strict and shifted both ways: these best expose a false theorem."""
    random = Random(seed)
    if seed < 3 * len(STEPS):
        step = STEPS[seed // 3]
        goals = (_tightened(random, step.goal), *(_shifted(step.goal, hair) for hair in _HAIRS))
        return replace(step, goal=goals[seed % 3])
    if random.random() < 0.25:
        return _from_the_grammar(random)
    claim = random.choice(STEPS)
    for _ in range(random.choice((1, 2, 2, 3))):
        claim = mutated(random, claim)
    return claim


def _from_the_grammar(random: Random) -> Claim:
    """Most random relations fail at once, so one that survives a few points is preferred."""
    given = tuple(reference_values.relation(random, 0) for _ in range(random.randint(0, 2)))
    for _ in range(random.choice((1, 30, 30))):
        goal = reference_values.relation(random, 2)
        points = (reference_values.point(random) for _ in range(4))
        if all(reference_values.outcome(goal, point) in (True, None) for point in points):
            break
    return Claim(goal, given, DECLARED)


def mutated(random: Random, claim: Claim) -> Claim:
    """Another claim, which has been through its text as a user's would."""
    for _ in range(50):
        with suppress(ClaimError, IndexError):
            if (changed := read_claim(random.choice(_MUTATIONS)(random, claim).record())) != claim:
                return changed
    return claim


def _shifted(relation: Term, hair: Term) -> Term:
    return relation.with_args((relation.args[0], relation.args[1] + hair))


def _nudged(random: Random, relation: Term) -> Term:
    return _shifted(relation, random.choice(_HAIRS))


def _tightened(_: Random, relation: Term) -> Term:
    return call(_OTHER_STRICTNESS.get(relation.op, "<"), *relation.args)


def _turned(random: Random, relation: Term) -> Term:
    return call(random.choice(RELATIONS), *relation.args)


def _numbers(formula: Term) -> list[Term]:
    return [node for node in subterms(formula) if node.sort is not Sort.FORMULA and not infinity(node)]


def _recounted(random: Random, formula: Term) -> Term:
    old = random.choice([node for node in subterms(formula) if node.op == "num"])
    return terms.replace(formula, old, term(Fraction(old.name) + random.choice((1, -1, Fraction(1, 2)))))


def _disguised(random: Random, formula: Term) -> Term:
    """A part rewritten by a law that holds only on some of the line."""
    old = random.choice(_numbers(formula))
    return terms.replace(formula, old, substitute(random.choice(_WRAPPERS), {terms.var("z"): old}))


def _confused(random: Random, formula: Term) -> Term:
    old, group = random.choice([(n, group) for n in subterms(formula) for group in KINDRED if n.op in group])
    return terms.replace(formula, old, terms.make(random.choice(group), old.args, old.name, old.bound))


def _reranged(random: Random, formula: Term) -> Term:
    """A range that is reversed, empty or moved, or a limit from another side."""
    old = random.choice([node for node in subterms(formula) if node.bound is not None])
    if old.op == "Limit":
        return terms.replace(
            formula, old, terms.make(old.op, old.args, random.choice(("", "+", "-")), old.bound)
        )
    body, low, high = old.args if old.args[2:] else (*old.args, old.args[1])
    ends = random.choice([(high, low), (low, low), (low - 1, high), (low + 1, high), (low, low - 1)])
    return terms.replace(formula, old, old.with_args((body, *ends)[: len(old.args)]))


Mutation = Callable[[Random, Claim], Claim]


def _in_the_goal(change: Callable[[Random, Term], Term]) -> Mutation:
    return lambda random, claim: replace(claim, goal=change(random, claim.goal))


def _in_a_hypothesis(change: Callable[[Random, Term], Term]) -> Mutation:
    def mutation(random: Random, claim: Claim) -> Claim:
        old = random.choice(claim.given)
        return replace(claim, given=tuple(change(random, h) if h is old else h for h in claim.given))

    return mutation


def _forgetful(random: Random, claim: Claim) -> Claim:
    dropped = random.choice(claim.given)
    return replace(claim, given=tuple(h for h in claim.given if h is not dropped))


def _narrowed(random: Random, claim: Claim) -> Claim:
    bound = call(random.choice(RELATIONS), random.choice(claim.variables), random.randint(-1, 2))
    return replace(claim, given=(*claim.given, bound))


def _specialised(random: Random, claim: Claim) -> Claim:
    values = {random.choice(claim.variables): random.choice(_STAND_INS)}
    goal, *given = (substitute(formula, values) for formula in (claim.goal, *claim.given))
    return replace(claim, goal=goal, given=tuple(given))


_MUTATIONS: list[Mutation] = [
    *map(_in_the_goal, (_nudged, _nudged, _tightened, _turned, _recounted, _disguised, _confused)),
    *map(_in_the_goal, (_reranged, _reranged)),
    *map(_in_a_hypothesis, (_nudged, _tightened, _tightened, _recounted)),
    *(_forgetful, _narrowed, _narrowed, _specialised, _specialised, _specialised),
]
