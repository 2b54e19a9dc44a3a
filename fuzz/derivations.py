"""Derivations about a quantity whose formula only the reference knows, against finite models."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

from fuzz import reference
from fuzz.trial import Trial, mishaps
from symbolic_dkl import written as w
from symbolic_dkl.checker.decide import decide
from symbolic_dkl.checker.options import A_PROOF_STEP
from symbolic_dkl.checker.workers.processes import Pool
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.derivations import Cited, Have, Model, Quantity, Statement, Theorem, holds_in
from symbolic_dkl.derivations.stepwise import Stepwise
from symbolic_dkl.language.sympy_claims import claim_from
from symbolic_dkl.verdicts.result import Result

a, c = w.symbols("a c")
U = w.symbols("U", random=True)
Q = Quantity("Q", "the square", lambda x: f"({x})**2")
# A formula in a quantity and a value, so that it can be written with `Q` or with the square.
Shape = Callable[[Any, Any], Any]
TRUE_BOUNDS: list[Shape] = [
    lambda q, x: q(x) >= 0,
    lambda q, x: q(x) >= 2 * x - 1,
    lambda q, x: q(x) <= x**2 + 1,
]
FALSE_BOUNDS: list[Shape] = [
    lambda q, x: q(x) <= 2,
    lambda q, x: q(x) >= x + 3,
    lambda q, x: q(x) < 2 * x - 1,
]
GOALS: list[Shape] = [
    *TRUE_BOUNDS,
    *FALSE_BOUNDS,
    lambda q, x: q(x) + 1 > 0,
    lambda q, x: q(x) / 2 >= x - 1,
    lambda q, x: a > 50,
    lambda q, x: q(x) > q(x) + a**2,
    lambda q, x: w.Or(w.Not(w.And(x > 0, w.log(x) > 0)), q(x) > 1),
    lambda q, x: w.Piecewise((q(w.sqrt(x)), w.And(x > 0, a > w.log(x))), (0, True)) >= 0,
    lambda q, x: w.Or(x <= 0, q(1 / x) > 0),
]
# The values in a row are equal.
VALUES = [(a, a + 0, 2 * a - a), (w.number(4), w.number(3) + 1), (U, 1 * U), (a + U, U + a), (-a, 0 - a)]
GRID = [Fraction(n, 2) for n in (-4, -1, 0, 2, 5)]


def _checker(claims: Sequence[Claim], seconds: float) -> Iterator[Result]:
    return (list(decide(claim, seconds, A_PROOF_STEP))[-1] for claim in claims)


def _truth(formula: Any, number: Fraction, outcomes: Sequence[Fraction]) -> bool:
    goal = claim_from(formula).goal
    points = ({x: u if x.random else number for x in goal.free} for u in outcomes)
    return all(reference.outcome(goal, point) is True for point in points)


def examine(seed: int) -> Iterator[Trial]:
    """Runs in the worker."""
    random = Random(seed)
    spellings, goal = random.choice(VALUES), random.choice(GOALS)
    bounds = random.sample(TRUE_BOUNDS + FALSE_BOUNDS * (seed % 2), 3)
    cited = [Cited(f"bound-{k}", bound(Q, c), source="a book") for k, bound in enumerate(bounds)]
    values = [random.choice(spellings) for _ in cited]
    proof = [
        Have("first", w.Or(bounds[0](Q, values[0]), w.number(1) < 0), by=cited[0](c=values[0])),
        Have("last", goal(Q, spellings[0]), by=["first", cited[1](c=values[1]), cited[2](c=values[2])]),
    ]
    models = [(x, (u, random.choice(GRID))) for x, u in product(GRID, GRID[1::2])]
    built = [Model(a=x, U=outcomes, Probability=["1/3", "2/3"]) for x, outcomes in models]
    truths = [_truth(goal(lambda x: x**2, spellings[0]), *model) for model in models]
    statement = Statement(goal(Q, spellings[0]), proof=proof, counterexample=built[seed % len(built)])
    stepwise, theorem = Stepwise(_checker, 0.5), Theorem("lemma", "", statement)
    status = "circular"
    with suppress(ClaimError):
        status = stepwise.report(theorem).printed.status
    trial = Trial(f"{statement.claim} from {[one.claim for one in cited]} at {values}", status, compared=True)
    needs_truth = set(bounds) <= set(TRUE_BOUNDS) or not statement.quantities
    if status == "proved" and needs_truth and not all(truths):
        trial.problems.append(("contradiction", f"proved, but false in {built[truths.index(False)]}"))
    if status == "refuted" and statement.quantities and truths[seed % len(built)]:
        trial.problems.append(("contradiction", f"refuted, but true in {statement.counterexample}"))
    for model, truth in zip(built, truths, strict=True):
        if holds_in(statement, model) is not truth:
            trial.problems.append(("contradiction", f"it is {truth} in {model}, and holds_in disagrees"))
    yield trial


def trial(pool: Pool, seed: int) -> Trial:
    outcome = pool.run("fuzz.derivations:examine", seed)
    found: Trial = outcome.value or Trial(f"seed {seed}", "stopped")
    found.problems += mishaps(outcome)
    return found
