"""Expectations of forms, traces and the like, by means of the expectations that are known to exist."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from symbolic_dkl.core.algebra.regrouping import written
from symbolic_dkl.core.algebra.ring import Monomial, Poly, monomial_of, rational, scaled, total
from symbolic_dkl.core.algebra.words import Letter, Word, flipped, letters, rotations, spelled, weight
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import conjuncts
from symbolic_dkl.core.syntax.terms import ONE, TRUE, ZERO, Term, call, order, renamed, replace, substitute
from symbolic_dkl.prover.engine.context import Context, Tactic
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, have
from symbolic_dkl.prover.engine.shapes import pointwise_parts
from symbolic_dkl.prover.engine.subgoals import applied, first_part
from symbolic_dkl.prover.general.linear_algebra.rules import Rules
from symbolic_dkl.prover.general.linear_algebra.spellings import word_of

# The bodies of expectations that exist, with their weights.
Weights = dict[Term, Poly]
_MOST_STEPS, _UNIT = 24, Fraction(1)


def _parted(monomial: Monomial) -> tuple[Monomial, Monomial]:
    """What is random, and what is not."""
    return tuple(p for p in monomial if p[0].varies), tuple(p for p in monomial if not p[0].varies)


def _cycles(random: Monomial) -> Iterator[Word]:
    """The words whose trace is this product of inner products, or this trace."""
    factors: list[Word] = []
    for base, n in random:
        if base.op not in ("inner", "norm", "Trace") or (base.op == "norm" and n % 2):
            return
        word = letters(base.args[0]) if base.op == "Trace" else word_of(base)
        factors += [word] * int(n // 2 if base.op == "norm" else n)
    if len(factors) == 1 or (len(factors) == 2 and all(base.op != "Trace" for base, _ in random)):
        for choice in product(*((word, flipped(word)) for word in factors)):
            yield from rotations(sum(choice, ()))


class Means:
    """Gaussian elimination on the bodies of scalar means, where a mean of vectors or matrices gives many."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.context, self.laws = rules, rules.context, rules.laws.at_any_outcome
        known = (fact.args[0] for fact in self.context.facts if fact.op == "Converges")
        means = sorted((mean for mean in known if mean.op == "Expectation"), key=order)
        self.shaped = [mean for mean in means if mean.shape]
        # That a linear map goes through an expectation, by the body that it gives.
        self.images: dict[Term, Fact] = {}
        self.rows: dict[Monomial, tuple[Poly, Weights]] = {}
        self.waiting = [mean.args[0] for mean in means if mean.is_number]

    def through(self, mean: Term, hole: Term, image: Term) -> Fact | None:
        fact = applied(self.context, "linear_map_of_mean", mean, hole, image, then=self.exists)
        if fact:
            self.images.setdefault(substitute(image, {hole: mean.args[0]}), fact)
        return fact

    def exists(self, context: Context, goal: Term) -> Proof | None:
        alike = (
            f
            for f in context.facts
            if f.op == goal.op and self.rules.laws.form(f) is self.rules.laws.form(goal)
        )
        fact = next(alike, None)
        return self.rules.restated(Fact(fact), goal) if fact else self.rules.prove(context, goal)

    def moved_in(self, node: Term) -> Fact | None:
        """A form or a trace of a mean, as the mean of one."""
        for mean in (part for part in pointwise_parts(node) if part.op == "Expectation" and part.shape):
            hole = self.context.fresh(renamed(mean, "hole"), node)
            if fact := self.through(mean, hole, replace(node, mean, hole)):
                self.waiting.append(conjuncts(fact.formula)[0].args[1].args[0])
                return fact
        return None

    def image_with(self, random: Monomial) -> Term | None:
        """A linear map of a vector or a matrix whose mean exists, which has this monomial."""
        for mean in self.shaped:
            found = self.laws.products.coefficients(self.laws.poly(mean.args[0]))
            word = max((w for w in found if any(x.term.varies for x in w)), key=weight, default=())
            if not word or len(found[word]) != 1:
                continue
            own = dict(_parted(next(iter(found[word])))[0])
            if any(dict(random).get(base, 0) < n for base, n in own.items()):
                continue
            hole = self.context.fresh(renamed(mean, "hole"), written({random: _UNIT}))
            for cycle in _cycles(monomial_of({base: n - own.get(base, 0) for base, n in random})):
                rest = self.laws.products.plain(cycle)[len(word) :]
                if self.laws.products.plain(cycle)[: len(word)] == word and not any(
                    x.term.varies for x in rest
                ):
                    whole = spelled((*rest, Letter(hole)))
                    image = call("Trace", whole) if whole.shape else whole
                    if self.through(mean, hole, image):
                        return substitute(image, {hole: mean.args[0]})
        return None

    def terms(self, poly: Poly) -> dict[Monomial, Poly]:
        found: dict[Monomial, Poly] = {}
        for monomial, c in poly.items():
            random, fixed = _parted(monomial)
            found[random] = total(found.get(random, {}), {fixed: c})
        return found

    def reduced(self, poly: Poly) -> tuple[Poly, Weights]:
        """What is left of it after a combination of bodies is taken away, and that combination."""
        weights: Weights = {}
        hopeless: set[Monomial] = {()}
        for _ in range(_MOST_STEPS):
            found = self.terms(poly)
            random = max(
                (m for m in found if m not in hopeless),
                key=lambda m: order(written({m: _UNIT})),
                default=None,
            )
            if random is None:
                break
            self.context.spend(1)
            if random not in self.rows and (body := self.image_with(random)):
                self.add_row(self.laws.poly(body), {body: {(): _UNIT}}, random)
            if random not in self.rows:
                hopeless.add(random)
                continue
            row, parts = self.rows[random]
            poly = total(poly, scaled(self.laws.product(found[random], row), -1))
            for body, c in parts.items():
                weights[body] = total(weights.get(body, {}), self.laws.product(found[random], c))
        return poly, weights

    def add_row(self, poly: Poly, weights: Weights, lead: Monomial) -> None:
        c = self.terms(poly).get(lead, {})
        inverse = self.laws.inverted(c)
        if self.laws.product(c, inverse) == {(): _UNIT}:
            self.rows[lead] = (
                self.laws.product(inverse, poly),
                {b: self.laws.product(inverse, w) for b, w in weights.items()},
            )

    def identities(self) -> Iterator[Fact]:
        """Each mean that is a combination of those before it."""
        while self.waiting:
            body = self.waiting.pop(0)
            rest, weights = self.reduced(self.laws.poly(body))
            negated = {other: scaled(c, -1) for other, c in weights.items()}
            negated[body] = total(negated.get(body, {}), {(): _UNIT})
            found = self.terms(rest)
            if leads := sorted(
                (m for m in found if m), key=lambda m: (rational(found[m]) is None, len(found[m]))
            ):
                self.add_row(rest, negated, leads[0])
            elif negated[body] and (fact := self.averaged(negated, scaled(rest, -1), "==", self.regrouped)):
                yield fact

    def regrouped(self, _: Context, goal: Term) -> Proof | None:
        steady = Rules(
            self.context, self.rules.prove, {c: p for c, p in self.rules.conditions.items() if not c.varies}
        )
        return steady.restated(Fact(TRUE), goal) if self.laws.form(goal) is TRUE else None

    def in_the_mean(self, relation: Term) -> tuple[Weights, Poly] | None:
        """For `p <= 0` and the like: p as a combination of bodies, and a constant."""
        rest, weights = self.reduced(self.laws.poly(relation.args[0] - relation.args[1]))
        return None if any(self.terms(rest)) else (weights, rest)

    def parts(self, weights: Weights, constant: Poly) -> tuple[tuple[Term, Term], ...]:
        return (*((written(c), body) for body, c in weights.items() if c), (ONE, written(constant)))

    def averaged(self, weights: Weights, constant: Poly, relation: str, then: Tactic) -> Fact | None:
        lemmas = [self.images[body] for body in weights if body in self.images]

        def premise(context: Context, goal: Term) -> Proof | None:
            return (
                ASSUMPTION
                if context.knows(goal)
                else (self.exists if goal.op == "Converges" else then)(context, goal)
            )

        there = self.context.having(lemmas)
        args = (self.parts(weights, constant), ((ONE, ZERO),), relation)
        fact = applied(there, "monotonicity_of_expectation", *args, then=premise)
        return fact and Fact(fact.formula, have(lemmas, fact.proof))

    def squares(self) -> Iterator[Fact]:
        """The square of a mean is at most the mean of the square, where both have come up."""
        there = self.context.having(self.images.values())
        bodies = {self.laws.form(body) for body in self.images}
        for body in (body for body in self.images if self.laws.form(body**2) in bodies):
            if fact := applied(there, "cauchy_schwarz_in_expectation", body, ONE, then=self.exists):
                yield Fact(conjuncts(fact.formula)[-1], have(self.images.values(), fact.proof))

    def equations(self) -> list[Fact]:
        return [part for fact in self.images.values() if (part := first_part(fact))]
