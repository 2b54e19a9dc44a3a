"""A second opinion on a verdict. It shares only the parser and the terms with the product."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import Any

from fuzz.estimates import Point, estimate
from fuzz.generation import STEPS
from symbolic_dkl.core.semantics.claim import Claim, read_claim
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.sorts import RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import ZERO, Term, infinity, replace, subterms, var
from tests.core import reference_values
from tests.core.reference_values import Unclear, Undefined, alike, holds, need, value

# True, False, "undefined", or None where the reference cannot tell.
Outcome = bool | str | None
_HAIR = Fraction(1, 10**30)
_REALS = [
    *map(
        Fraction,
        [
            "0",
            "0",
            "1",
            "1",
            "-1",
            "2",
            "-2",
            "1/2",
            "1/2",
            "-1/2",
            "3",
            "-3",
            "1/4",
            "1/10",
            "9/10",
            "3/2",
            "-3/2",
            "7/5",
            "5",
        ],
    )
]
_REALS += [edge + side * _HAIR for edge in (-1, 0, 1) for side in (1, -1)]
_INTEGERS = [*map(Fraction, (-3, -2, -1, -1, 0, 0, 1, 1, 2, 2, 3, 4, 7))]


def _needs_estimate(node: Term) -> bool:
    return node.op in ("Integral", "Limit", "Derivative") or (
        node.bound is not None and any(map(infinity, node.args[1:]))
    )


# Textbook values are known to every digit, which a near-tie needs.
_KNOWN = {
    step.goal.args[0]: step for step in STEPS if step.goal.op == "==" and _needs_estimate(step.goal.args[0])
}


def outcome(formula: Term, point: Point, known: Mapping[Term, Claim] = _KNOWN) -> Outcome:
    try:
        point, errors = dict(point), {}
        for binder in filter(_needs_estimate, subterms(formula, under_binders=False)):
            need(formula.op in RELATIONS, Unclear)
            name, step = var(f"value_{len(point)}"), known.get(binder)
            if step and set(step.variables) <= set(point) and admissible(step, point):
                point[name] = value(step.goal.args[1], point)
            else:
                # Beside an edge, convergence can be too slow to see: t**1e-30 tends to 0.
                need(all(getattr(point[x], "denominator", 1) < 10**9 for x in binder.free), Unclear)
                point[name], errors[name] = estimate(binder, point)
            formula = replace(formula, binder, name)
        need(not any(_needs_estimate(node) or node.op == "oo" for node in subterms(formula)), Unclear)
        if formula.op not in RELATIONS:
            return bool(holds(formula, point))
        gap = _gap(formula, point)
        for name, error in errors.items():
            for moved in (point[name] - error, point[name] + error):
                try:
                    need(_gap(formula, {**point, name: moved}) * gap > 0, Unclear)
                except Undefined:
                    raise Unclear from None
        return bool(
            holds(formula.with_args((ZERO, ZERO)) if _is_tie(formula, point, gap) else formula, point)
        )
    except Undefined:
        return "undefined"
    except Unclear:
        return None


def _gap(relation: Term, point: Point) -> Any:
    left, right = alike(*(value(side, point) for side in relation.args))
    return left - right


def _is_tie(relation: Term, point: Point, gap: Any) -> bool:
    """Agreement to 110 digits is taken for equality, unless something tiny could explain it."""
    if isinstance(gap, Fraction) or abs(gap) > 1e-110:
        return False
    for node in subterms(relation, under_binders=False):
        if node.sort is not Sort.FORMULA:
            with suppress(Undefined):
                number = value(node, point)
                if (
                    node.op in ("erf", "erfc")
                    or 0 < abs(number - round(number)) < 1e-9
                    and node not in relation.args
                ):
                    return False
    return True


def admissible(claim: Claim, point: Point) -> bool:
    return all(outcome(hypothesis, point) is True for hypothesis in claim.given)


def admissible_points(claim: Claim, random: Random, most: int) -> Iterator[Point]:
    seen: set[tuple[Fraction, ...]] = set()
    for _ in range(6 * most):
        numbers = tuple(
            random.choice(_INTEGERS if x.sort is Sort.INTEGER else _REALS) for x in claim.variables
        )
        point = dict(zip(claim.variables, numbers, strict=True))
        if numbers not in seen and len(seen) < most and admissible(claim, point):
            seen.add(numbers)
            yield point


def judge(record: Mapping[str, Any], random: Random) -> tuple[bool, str | None]:
    """Whether the reference could judge a result's verdict, and its objection if it has one."""
    claim, verdict = read_claim(record), record["verdict"]
    if verdict in ("refuted", "undefined"):
        return _judge_witness(claim, verdict, record["witness"] or {})
    compared = verdict == "vacuous"
    if verdict in ("proved", "vacuous", "supported"):
        for point in admissible_points(claim, random, 8 if claim.goal.binders else 25):
            found = "admissible" if verdict == "vacuous" else outcome(claim.goal, point)
            if found not in (True, None):
                return True, f"{verdict}, but {found} at { ({x: str(v) for x, v in point.items()}) }"
            compared |= found is True
    return compared, None


def _judge_witness(claim: Claim, verdict: str, witness: Mapping[str, str]) -> tuple[bool, str | None]:
    try:
        point = {x: value(parse(witness[x.name]), {}) for x in claim.variables}
        need(all(reference_values.whole(point[x]) for x in point if x.sort is Sort.INTEGER))
    except Unclear:
        return False, None
    except Undefined:
        return True, f"the witness {witness} is not made of numbers of the right sorts"
    if any(outcome(hypothesis, point) not in (True, None) for hypothesis in claim.given):
        return True, f"the witness {witness} breaks a hypothesis"
    found = outcome(claim.goal, point)
    agrees = found in (None, False if verdict == "refuted" else "undefined")
    return found is not None, None if agrees else f"{verdict}, but {found} at the witness {witness}"
