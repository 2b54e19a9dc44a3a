"""A random term as a combination of its random parts, and the bounds that the facts put on one."""

from dataclasses import dataclass
from fractions import Fraction

from symbolic_dkl.core.algebra.regrouping import PLAIN, is_finite_sum
from symbolic_dkl.core.syntax.terms import ONE, ZERO, Term, add, body_at, call, term
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.matching import same
from symbolic_dkl.prover.engine.regrouping import laws_for
from symbolic_dkl.prover.engine.shapes import ORDERS, Parts, linear_in, ordered, times


def tidied(context: Context, value: Term) -> Term:
    return laws_for(context, value).form(value)


def _is_atom(node: Term) -> bool:
    if node.op == "mul":
        return sum(arg.varies for arg in node.args) > 1
    return node.varies and (
        node.op not in ("add", "neg", "div") or (node.op == "div" and node.args[1].varies)
    )


def random_parts(value: Term) -> tuple[Parts, Term]:
    """Constant weights with distinct random terms, and a constant."""
    parts, rest = linear_in(value, _is_atom)
    merged: dict[Term, tuple[Term, Term]] = {}
    for weight, atom in parts:
        key = PLAIN.form(atom)
        merged[key] = (merged[key][0] + weight if key in merged else weight, atom)
    return tuple(part for part in merged.values() if PLAIN.poly(part[0])), rest


def ratio(context: Context, value: Term, other: Term) -> Term | None:
    """The constant c for which `value - c*other` is not random."""
    ours, theirs = (random_parts(PLAIN.form(side))[0] for side in (value, other))
    weights = [a / b for a, x in ours[:1] for b, y in theirs if same(x, y) and len(ours) == len(theirs)]
    c = tidied(context, weights[0]) if weights else None
    return c if c is not None and not tidied(context, value - c * other).varies else None


@dataclass(frozen=True)
class Total:
    """A term whose random parts are sums over one range, as one sum and a constant."""

    parts: Parts
    rest: Term

    @property
    def model(self) -> Term:
        return self.parts[0][1]

    @property
    def constants(self) -> tuple[Term, ...]:
        return (self.rest, *(weight for weight, _ in self.parts))

    def at(self, k: Term) -> Term:
        return add(*(times(weight, body_at(total, k)) for weight, total in self.parts))


def as_total(value: Term) -> Total | None:
    parts, rest = random_parts(value)
    ends = parts[0][1].args[1:] if parts else ()
    are_alike = (is_finite_sum(total) and total.op == "Sum" and total.args[1:] == ends for _, total in parts)
    return Total(parts, rest) if parts and all(are_alike) and not any(end.varies for end in ends) else None


def interval(context: Context, value: Term) -> tuple[Term | None, Term | None]:
    """Constants below and above a random term, as the facts at this outcome suggest."""
    ends: dict[int, Term] = {}
    for small, large in (sides for fact in context.facts if fact.varies for sides in _comparisons(fact)):
        gap = large - small
        if (c := ratio(context, gap, value)) is not None and c.value:
            ends.setdefault(1 if c.value < 0 else -1, tidied(context, value - gap / c))
    low, high, _, _ = context.ranges.of(value)
    known = (term(end) if isinstance(end, Fraction) else None for end in (low, high))
    found = [ends.get(side, end) for side, end in zip((-1, 1), known, strict=True)]
    return found[0], found[1]


def _comparisons(fact: Term) -> list[tuple[Term, Term]]:
    if fact.op == "or" and all(case.op == "==" and case.args[1].value is not None for case in fact.args):
        values = [case.args[1].value or Fraction(0) for case in fact.args]
        return [(term(min(values)), fact.args[0].args[0]), (fact.args[0].args[0], term(max(values)))]
    if fact.op not in (*ORDERS, "==") or not fact.args[0].is_number:
        return []
    small, _, large = ordered(fact)
    if small.op == "Abs" or (small.op == "pow" and small.args[1].value == 2 and not large.varies):
        radius = large if small.op == "Abs" or large in (ONE, ZERO) else call("sqrt", large)
        return [(small, large), (small.args[0], radius), (-radius, small.args[0])]
    return [(small, large)]
