"""The search for a factor: term by term, and by cases on which term of a sum is the largest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.meaning import defined
from symbolic_dkl.core.syntax.logic import ge, gt, le, negation
from symbolic_dkl.core.syntax.terms import NAMED, ONE, Term, add, call, mul, replace, subterms, term
from symbolic_dkl.prover.engine.arithmetic import combine, range_bounds
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import at_values
from symbolic_dkl.prover.engine.proofs import Fact, cases, have
from symbolic_dkl.prover.engine.relevance import heads
from symbolic_dkl.prover.engine.shapes import ORDERS, ordered, summands, times, unquantified
from symbolic_dkl.prover.engine.universals import uses_in
from symbolic_dkl.prover.general.signs import positive
from symbolic_dkl.prover.procedures.rates import orders
from symbolic_dkl.prover.procedures.rates.estimates import Estimate, joined, with_factor, written
from symbolic_dkl.prover.procedures.rates.monomials import by_multiplying, powers

_MOST_SPLITS, _MOST_BASES, _ROUNDS = 6, 20, 4


@dataclass(frozen=True)
class Comparison:
    """Of two terms, of which the large one is not negative."""

    # The hypotheses, under which alone the factor must be positive.
    outermost: Context
    constants: frozenset[str]

    def is_fixed(self, node: Term) -> bool:
        names = {part.name for part in subterms(node) if part.op in NAMED}
        return bool(names) and names <= self.constants and not node.binders

    def is_constant(self, base: Term) -> bool:
        there = self.outermost
        return self.is_fixed(base) and bool(
            positive(there, base, strict=True) and there.quickly(defined(base))
        )

    def bounded(self, context: Context, small: Term, large: Term, splits: int = 0) -> Estimate | None:
        if context.plausible(le(small, 0)) and (fact := context.quickly(le(small, 0))):
            return Estimate({}, fact)
        if small.op in ("add", "Max") and (found := self.term_by_term(context, small, large, splits)):
            return found
        for base in orders.bases_in(context, small):
            if not positive(context, base, strict=True) and not context.knows(le(base, 0)):
                return self.by_cases(context, (gt(base, 0), base), small, large, splits)
        facts = list(orders.stated(context, le(small, large)))
        for is_thorough in (False, True):
            facts = self.closure(context, small, large, facts, is_thorough=is_thorough)
            if product := by_multiplying(context, small, large, facts, self.is_constant):
                return Estimate({product.constant: product.number}, product.fact)
        for split in self.splits(context, small, large, facts):
            return self.by_cases(context, split, small, large, splits)
        return None

    def term_by_term(self, context: Context, small: Term, large: Term, splits: int) -> Estimate | None:
        parts = []
        for part in _parts(small):
            if not (found := self.bounded(context, part, large, splits)):
                return None
            parts.append(found)
        factor = joined(parts, added=small.op == "add")
        fact = with_factor(context, small, large, factor, parts)
        return Estimate(factor, fact) if fact else None

    def by_cases(
        self, context: Context, split: tuple[Term, Term], small: Term, large: Term, splits: int
    ) -> Estimate | None:
        (condition, base), branches = split, {}
        for case in (condition, negation(condition)):
            there = context.assuming(case)
            lemmas = list(_dominant(there, case, base))
            inside = there.having(lemmas)
            if splits >= _MOST_SPLITS or not (found := self.bounded(inside, small, large, splits + 1)):
                return None
            branches[there] = found.after(lemmas)
        factor = joined(list(branches.values()), added=False)
        first, second = (with_factor(there, small, large, factor, [own]) for there, own in branches.items())
        if not first or not second:
            return None
        return Estimate(factor, Fact(first.formula, cases(condition, first.proof, second.proof)))

    def splits(
        self, context: Context, small: Term, large: Term, facts: list[Fact]
    ) -> Iterator[tuple[Term, Term]]:
        """Conditions that would bound a base on the side that matters, each with that base."""
        wanted = {base: -n for base, n in powers(context, large).items()} | powers(context, small)
        for fact in facts * _ROUNDS:
            low, high = (powers(context, side) for side in fact.formula.args)
            for own, other, sign in ((low, high, 1), (high, low, -1)):
                if any(sign * n * wanted.get(base, 0) > 0 for base, n in own.items() if base.value is None):
                    wanted |= {base: sign * n for base, n in other.items() if base not in wanted}
        for base, n in wanted.items():
            if base.value is None and not self.is_constant(base):
                options = [] if positive(context, base, strict=True) else [gt(base, 0)]
                is_open = base.op != "add" or not _has_a_largest_term(context, base, facts)
                if is_open and base.op in (("add", "Max") if n > 0 else ("Min",)):
                    first, *rest = _parts(base)
                    options.append(ge(first, base.with_args(rest) if rest[1:] else rest[0]))
                yield from (
                    (c, base) for c in options if not context.knows(c) and not context.knows(negation(c))
                )

    def closure(
        self, context: Context, small: Term, large: Term, facts: list[Fact], *, is_thorough: bool
    ) -> list[Fact]:
        """With what is known of each base, and of the bases in that."""
        found = {fact.formula: fact for fact in facts}
        seen: list[Term] = []
        for _ in range(_ROUNDS):
            bases = orders.bases_in(
                context, small, large, *(side for formula in found for side in formula.args)
            )
            for base in [b for b in bases if b not in seen and not self.is_constant(b)][
                : _MOST_BASES - len(seen)
            ]:
                seen.append(base)
                new = list(orders.evident(context, base))
                if self.is_fixed(base):
                    new += filter(None, [context.quickly(le(base, 1 + call("Abs", base)))])
                if is_thorough and base.args:
                    # What is found once holds in every case.
                    new += self.outermost.remember(("order", base), partial(self.deeper_facts, base, bases))
                found = {fact.formula: fact for fact in new} | found
        return list(found.values())

    def deeper_facts(self, base: Term, bases: list[Term]) -> list[Fact]:
        context = self.outermost
        facts = [
            *orders.by_algebra(context, base),
            *orders.by_rows(context, base),
            *orders.by_guessing(context, base, bases),
        ]
        for other in bases if base.op == "log" and base.free and context.depth < 2 else ():
            if other.op == "log" and other is not base and other.free:
                for pair in ((base, other), (other, base)):
                    facts += context.remember(("logs", pair), partial(self.logarithms, *pair))
        return facts

    def logarithms(self, small: Term, large: Term) -> list[Fact]:
        """A logarithm is of the order of another if its argument is below a power of the other's."""
        context, (x,), (y,) = self.outermost, small.args, large.args
        for power in (1, 2, 4) if positive(context, large) else ():
            if context.plausible(below := le(x, y**power)) and (fact := context.quickly(below)):
                law = at_values(context.assuming(below), "rates.logarithms.directly", x=x, y=y, p=term(power))
                return [Fact(law.formula, have([fact], law.proof))] if law else []
        floors = [
            b.args[1] for b in range_bounds(context, large) if b.op[0] == ">" and (b.args[1].value or 0) > 0
        ]
        inner = Comparison(context.deeper().deeper(), self.constants)
        for power in (4, 16) if floors else ():
            if (found := inner.bounded(inner.outermost, x, y**power, _MOST_SPLITS - 2)) and found.factor:
                values = {"x": x, "y": y, "p": term(power), "c": floors[0], "C": written(found.factor)}
                law = at_values(context.assuming(found.fact.formula), "rates.logarithms", **values)
                return [Fact(law.formula, have([found.fact], law.proof))] if law else []
        return []


def _parts(node: Term) -> list[Term]:
    return summands(node) if node.op == "add" else list(node.args)


def _has_a_largest_term(context: Context, total: Term, facts: list[Fact]) -> bool:
    """Or a part of it is known to bound it."""
    bounds = (fact.formula.args[1] for fact in facts if fact.formula.args[0] is total)
    parts = set(orders.terms_of(context, total))
    return any(parts.issuperset(summands(b)) or (b.op == "mul" and mul(*b.args[1:]) in parts) for b in bounds)


def _dominant(context: Context, case: Term, base: Term) -> Iterator[Fact]:
    """What a case makes of the sum, maximum or minimum that it is about."""
    if base not in case.args:
        smaller, _, larger = ordered(case)
        guess = (
            le(smaller, base) if base.op == "Min" else le(base, larger if base.op == "Max" else 2 * larger)
        )
        if proof := combine(context, guess, [Fact(case)], _parts(base)):
            yield Fact(guess, proof)


def _definitions(context: Context, goal: Term, constants: Sequence[str]) -> Iterator[Fact]:
    """The equations that give the goal's variables, in an order in which to put them in."""
    equations = [fact for fact in context.facts if fact.op == "==" and fact.args[0].op == "var"]
    equations = [fact for fact in equations if fact.args[0].is_number and fact.args[0].name not in constants]
    while usable := [e for e in equations if e.args[0] in goal.free - e.args[1].free]:
        yield Fact(usable[0])
        equations.remove(usable[0])
        goal = replace(goal, *usable[0].args)


def _by_orders(
    context: Context, small: Term, large: Term, constants: Sequence[str]
) -> tuple[Term, Proof] | None:
    sign, there = positive(context, large) or context.fact(ge(large, 0)), context.assuming(ge(large, 0))
    if not sign or not (found := Comparison(there, frozenset(constants)).bounded(there, small, large)):
        return None
    factor = found.factor or {ONE: Fraction(1)}
    fact = with_factor(there, small, large, factor, [found])
    return (written(factor), have([sign], fact.proof)) if fact else None


def with_some_factor(
    context: Context, rate: Term, constants: Sequence[str], given: Sequence[Term]
) -> tuple[Term, Proof] | None:
    """A factor C in the constants, and a proof of `a <= C*b`. `given` are the factors of the hypotheses."""
    equations = list(_definitions(context, rate, constants))
    if (bounds := _bounds_on_functions(context, rate, constants)) and (found := _with(context, rate, bounds)):
        return found
    small, large = context.rewritten(rate, equations)[0].args
    # Hypotheses about other names are brought in only if those about the goal's own fall short.
    own = {name for _, name, _, _ in heads(le(small, large))}.union(constants)
    closest = [fact for fact in context.facts if own.issuperset(name for _, name, _, _ in heads(fact))]
    for facts in dict.fromkeys((tuple(closest), context.facts)):
        with context.search.at_most(context.search.steps * 3 // 4):
            if found := _by_orders(context.only(facts), small, large, constants):
                back = context.rewritten(le(rate.args[0], found[0] * rate.args[1]), equations)[1]
                return found[0], back(found[1])
    guesses = dict.fromkeys((mul(*given), add(*given) if given else term(4), times(term(100), *given)))
    return next(filter(None, (_with(context, rate, guess) for guess in guesses)), None)


def _with(context: Context, rate: Term, factor: Term) -> tuple[Term, Proof] | None:
    wanted = le(rate.args[0], factor * rate.args[1])
    fact = context.briefly(context.search.steps // 2, Context.fact, wanted)
    return (factor, fact.proof) if fact else None


def _bounds_on_functions(context: Context, rate: Term, constants: Sequence[str]) -> Term | None:
    """The product of the constants that bound functions or families which only the small side has."""
    lacking = {use.name for use in uses_in(rate.args[0])} - {use.name for use in uses_in(rate.args[1])}
    orders = (ordered(part) for fact in context.facts for part, _ in unquantified(fact) if part.op in ORDERS)
    bounds = dict.fromkeys(
        high
        for low, _, high in orders
        if high.op == "var" and high.name in constants and any(use.name in lacking for use in uses_in(low))
    )
    return mul(*bounds) if bounds else None
