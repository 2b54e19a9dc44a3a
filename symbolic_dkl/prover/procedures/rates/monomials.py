"""Products of powers are compared by multiplying powers of inequalities, which a linear program picks."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from symbolic_dkl.core.algebra.smt import Problem
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import eq, ge, gt, le
from symbolic_dkl.core.syntax.terms import FALSE, Term, add, call, term, var
from symbolic_dkl.prover.engine.arithmetic import Instance, combine
from symbolic_dkl.prover.engine.arithmetic.solver import solve
from symbolic_dkl.prover.engine.context import Context, Effort
from symbolic_dkl.prover.engine.monomials import as_powers, quotient
from symbolic_dkl.prover.engine.proofs import Fact, by
from symbolic_dkl.prover.engine.shapes import times
from symbolic_dkl.prover.general.algebraic import simplification
from symbolic_dkl.prover.general.signs import positive

# The exponent of each base. A number is a base too.
Powers = dict[Term, Fraction]
_STEPS_TO_SOLVE, _LARGEST_DENOMINATOR = 100, 10_000
_SAYS = "multiplying powers of these inequalities"


def powers(context: Context, node: Term) -> Powers:
    """A root or a quotient is taken apart only if none of its parts is negative."""
    if node.value is not None:
        return {} if node.value == 1 else {term(node.value): Fraction(1)}
    parts = [] if node.op == "neg" else as_powers(node)
    exponents = [(base, exponent.value) for base, exponent in parts if exponent.value is not None]
    if not exponents or (node.op != "mul" and not all(positive(context, part) for part, _ in exponents)):
        is_quotient = node.op == "div" and positive(context, node.args[1], strict=True)
        if not is_quotient:
            return {node: Fraction(1)}
    found: Counter[Term] = Counter()
    for part, exponent in exponents:
        found.update({base: own * exponent for base, own in powers(context, part).items()})
    return {base: Fraction(exponent) for base, exponent in found.items()}


def ratio_of_sides(context: Context, relation: Term) -> Powers:
    """The smaller over the larger."""
    small, large = (powers(context, side) for side in relation.args)
    return {base: small.get(base, 0) - large.get(base, Fraction(0)) for base in (*small, *large)}


def _multipliers(
    context: Context, wanted: Powers, known: Sequence[Powers], bases: Sequence[Term]
) -> list[Fraction] | None:
    unknowns = [var(f"x{i}") for i in range(len(known))]
    rows = (
        add(*(own[base] * x for own, x in zip(known, unknowns, strict=True) if own.get(base)))
        for base in bases
    )
    balance = [eq(row, wanted.get(base, 0)) for base, row in zip(bases, rows, strict=True)]
    answer = solve(
        context, Problem(FALSE, (*balance, *(ge(x, 0) for x in unknowns)), (), "smt"), _STEPS_TO_SOLVE
    )
    if answer.status != "sat":
        return None
    values = (answer.model.point[x] for x in unknowns)
    return [Fraction(int(x.p), int(x.q)).limit_denominator(_LARGEST_DENOMINATOR) for x in values]


@dataclass(frozen=True)
class Product:
    """`small <= number*constant*large`, where the constant is a product of powers of the constants."""

    number: Fraction
    constant: Term
    fact: Fact


def by_multiplying(
    context: Context, small: Term, large: Term, facts: Sequence[Fact], is_constant: Callable[[Term], bool]
) -> Product | None:
    """Each fact is a `<=`. Only positive bases take part."""

    def is_usable(own: Powers) -> bool:
        return all(positive(context, base, strict=True) for base in own)

    if not is_usable(wanted := ratio_of_sides(context, le(small, large))):
        return None
    known = {fact: own for fact in facts if is_usable(own := ratio_of_sides(context, fact.formula))}
    every = list(dict.fromkeys(base for own in (wanted, *known.values()) for base in own))
    moving = [base for base in every if base.value is None and not is_constant(base)]
    known = {fact: own for fact, own in known.items() if any(own.get(base) for base in moving)}
    if (weights := _multipliers(context, wanted, list(known.values()), moving)) is None:
        return None
    used = {fact: weight for fact, weight in zip(known, weights, strict=True) if weight}
    left = {b: wanted.get(b, 0) - sum(w * known[f].get(b, 0) for f, w in used.items()) for b in every}
    numbers = {base: Fraction(e) for base, e in left.items() if e and base.value is not None}
    constant = quotient((base, e) for base, e in left.items() if base.value is None)
    exact = quotient(numbers.items())
    number = Fraction(math.ceil(exact.value if exact.value is not None else _size(numbers) * (1 + 1e-9)))
    if not (rounded := context.quickly(le(exact, number))):
        return None
    goal = le(small, times(term(number), constant, large))
    proof = _multiplied(context, goal, {**used, rounded: Fraction(1)})
    return Product(number, constant, Fact(goal, proof)) if proof else None


def _size(numbers: Powers) -> float:
    return math.exp(min(sum(float(n) * math.log(base.value or 1) for base, n in numbers.items()), 700))


def _multiplied(context: Context, goal: Term, weights: Mapping[Fact, Fraction]) -> Proof | None:
    """With a variable for each base, the logarithms of the inequalities add up to that of the goal."""
    names: dict[Term, Term] = {}

    def general(node: Term) -> Term:
        if node.op == "<=" or node.value is None and powers(context, node) != {node: 1}:
            return node.with_args(map(general, node.args))
        return node if node.value is not None else names.setdefault(node, var(f"x{len(names)}"))

    conclusion, stated = general(goal), [general(fact.formula) for fact in weights]
    signs = [gt(x, 0) for x in names.values()]
    there = context.only(signs).at(Effort.ROUTINE)
    logs = {f: tuple(call("log", side) for side in f.args) for f in (*stated, conclusion)}
    gaps = (weight * (logs[f][1] - logs[f][0]) for f, weight in zip(stated, weights.values(), strict=True))
    balance = eq(logs[conclusion][1] - logs[conclusion][0], add(*gaps))
    sides = dict.fromkeys(side for f in logs for side in f.args if side.value is None)
    reasons = [*map(Fact, stated), *(by("bounds", gt(side, 0), tuple(signs)) for side in sides)]
    if not (identity := simplification(there, balance)):
        return None
    laws = (Instance("monotone_function", pair) for pair in logs.values())
    if not (own := combine(there, conclusion, [*reasons, Fact(balance, identity)], tuple(sides), *laws)):
        return None
    premises = [*filter(None, (positive(context, base, strict=True) for base in names)), *weights]
    values = tuple((x, base) for base, x in names.items())
    return Proof("lemma", (_SAYS, (*signs, *stated), conclusion, values), (own, *(f.proof for f in premises)))
