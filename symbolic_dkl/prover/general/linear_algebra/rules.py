"""Equations between matrices or vectors, turned into conditions by which regrouping rewrites products."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from symbolic_dkl.core.algebra.regrouping import PLAIN, Regrouping, is_finite_sum, written
from symbolic_dkl.core.algebra.ring import Poly, constant, rational, total
from symbolic_dkl.core.algebra.words import Letter, Word, letters, spelled, weight
from symbolic_dkl.core.errors import Refused
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import eq, ne
from symbolic_dkl.core.syntax.terms import NAMED, ONE, Term, add, call, renamed, subterms
from symbolic_dkl.prover.engine.context import Context, Tactic
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by
from symbolic_dkl.prover.engine.shapes import times

# A proof that is put together only if it is used.
Later = Callable[[], Proof]
# An equation, and what is done to both of its sides.
Multiple = tuple[Term, Callable[[Term], Term]]
_LONGEST_OVERLAP, _MOST_RULES = 6, 32


def granted(proof: Proof | None) -> Proof:
    if proof is None:
        raise Refused("a step that was counted on has no proof")
    return proof


def assumed() -> Proof:
    return ASSUMPTION


@dataclass(frozen=True, eq=False)
class Rules:
    context: Context
    # For side conditions.
    prove: Tactic
    conditions: Mapping[Term, Later]

    @cached_property
    def laws(self) -> Regrouping:
        return Regrouping(frozenset(self.conditions))

    def plus(self, condition: Term, later: Later) -> Rules:
        self.context.spend(1)
        return replace(self, conditions={condition: cache(later), **self.conditions})

    def coefficients(self, node: Term) -> dict[Word, Poly]:
        return self.laws.products.coefficients(self.laws.poly(node))

    def needed(self, suffice: Callable[[Regrouping], bool]) -> dict[Term, Proof]:
        """Few conditions, lest an explanation tell of others or a result rest on idle hypotheses."""
        kept = [] if suffice(PLAIN) else list(self.conditions)
        for condition in tuple(kept):
            if suffice(Regrouping(frozenset(kept) - {condition})):
                kept.remove(condition)
        return {condition: self.conditions[condition]() for condition in kept}

    def restated(self, fact: Fact, target: Term) -> Proof:
        """The target has the fact's normal form, or one of the two is that of the other."""
        if (source := fact.formula) is target:
            return fact.proof

        def suffice(laws: Regrouping) -> bool:
            return laws.form(source) in (target, laws.form(target)) or source is laws.form(target)

        conditions = self.needed(suffice)
        args = ("regrouping", source, target, tuple(conditions))
        return Proof("apply", args, (*conditions.values(), fact.proof))

    def combination(self, goal: Term, known: Sequence[tuple[Multiple, Proof]] = ()) -> Proof | None:
        """An equation that is the sum of these multiples, but for coefficients that vanish."""
        gap = goal.args[0] - goal.args[1]
        gap = add(gap, *(both(e.args[1]) - both(e.args[0]) for (e, both), _ in known))
        left = self.coefficients(gap)
        proofs = []
        for equation in (eq(written(c), 0) for c in left.values()):
            if (proof := self.context.plausible(equation) and self.prove(self.context, equation)) in (
                None,
                False,
            ):
                return None
            proofs.append(Fact(equation, proof or ASSUMPTION))
        conditions = self.needed(lambda laws: laws.products.coefficients(laws.poly(gap)) == left)
        holes = [self.context.fresh(renamed(e.args[0], "hole"), gap, e) for (e, _), _ in known]
        multiples = tuple((e, both(hole), hole) for ((e, both), _), hole in zip(known, holes, strict=True))
        laws = Regrouping(frozenset(conditions))
        in_order = (eq(written(c), 0) for c in laws.products.coefficients(laws.poly(gap)).values())
        shown = {fact.formula: fact.proof for fact in proofs}
        premises = (*conditions.values(), *(proof for _, proof in known), *map(shown.__getitem__, in_order))
        return by("combination_of_equations", goal, multiples, tuple(conditions), premises=premises).proof

    def with_equation(self, equation: Term, later: Later, *, only_names: bool = False) -> Rules:
        """With a rule that does away with a name in it, or else with its heaviest product."""
        left, right = equation.args
        found = self.coefficients(left - right)
        names = (word for word in found if _is_defined(word, found) and word[0].term.op in NAMED)
        leads = sorted(names, key=lambda word: (word != letters(left), rational(found[word]) is None))
        leads += [] if only_names or not any(found) else [max(found, key=weight)]
        for lead in leads:
            if (lead[1:] or lead[0].transposed or _is_defined(lead, found)) and (
                rules := self.solved(equation, later, lead, found)
            ):
                return rules
        return self

    def with_inverse(self, equation: Fact) -> Rules:
        """From `A @ Inverse(A) == I`, or the converse. A sum in A stays whole, to be found again."""
        first, second = map(self.coefficients, equation.formula.args[0].args)
        if not any(is_finite_sum(x.term) for word in (*first, *second) for x in word):
            return self.with_equation(equation.formula, equation.later)
        found = {a + b: self.laws.product(c, d) for a, c in first.items() for b, d in second.items()}
        found[()] = total(found.get((), {}), constant(-1))
        lead = max(found, key=weight)
        is_known = any(letters(rule.args[0]) == lead for rule in self.products())
        return (not is_known and self.solved(equation.formula, equation.later, lead, found)) or self

    def solved(self, equation: Term, later: Later, lead: Word, found: dict[Word, Poly]) -> Rules | None:
        divisor, label = written(found[lead]), equation.args[0].shape[0]
        if divisor.value is None and not self.context.quickly(ne(divisor, 0)):
            return None
        others = (times(written(c), spelled(word, label)) for word, c in found.items() if word != lead)
        rest = add(*(-other / divisor for other in others)) if len(found) > 1 else 0 * spelled(lead)
        rule = eq(spelled(lead), rest)
        multiple: Multiple = (equation, lambda side: side if divisor is ONE else side / divisor)
        is_as_given = PLAIN.form(rule) is PLAIN.form(equation)

        def proof() -> Proof:
            if is_as_given:
                return self.restated(Fact(equation, later()), rule)
            return granted(self.combination(rule, [(multiple, later())]))

        rules = self.plus(rule, proof)
        try:
            rules.laws.poly(rule.args[0])
        except RecursionError:
            return None
        return rules

    def with_transposes(self) -> Rules:
        rules = self
        for rule in self.products():
            if len(rule.args[0].shape) == 2:
                rules = rules.with_image(rule, lambda side: call("Transpose", side))
        return rules

    def with_image(self, rule: Term, both: Callable[[Term], Term]) -> Rules:
        image, alone = eq(*map(both, rule.args)), replace(self, conditions={})
        return self.with_equation(
            image, lambda: granted(alone.combination(image, [((rule, both), self.conditions[rule]())]))
        )

    def products(self) -> list[Term]:
        """The rules for products, oldest first."""
        equations = (c for c in reversed([*self.conditions]) if c.op == "==" and c.args[0].shape)
        return [rule for rule in equations if letters(rule.args[0])[1:]]

    def completed(self, rounds: int) -> Rules:
        """Where the left sides of two rules overlap, what each makes of the whole is a new equation."""
        rules, seen = self, set[tuple[Term, Term]]()
        for _ in range(rounds):
            pairs = [(a, b) for a in rules.products() for b in rules.products() if (a, b) not in seen]
            seen.update(pairs)
            for first, second in pairs:
                for equation, later in rules.overlaps(first, second):
                    if len(rules.products()) < _MOST_RULES:
                        self.context.spend(1)
                        rules = rules.with_equation(equation, later)
        return rules

    def overlaps(self, first: Term, second: Term) -> Iterator[tuple[Term, Later]]:
        a, b = letters(first.args[0]), letters(second.args[0])
        for n in range(max(1, len(a) + len(b) - _LONGEST_OVERLAP), min(len(a), len(b))):
            if a[-n:] == b[:n]:
                yield self.overlap(first, second, a[:-n], b[n:])

    def overlap(self, first: Term, second: Term, before: Word, after: Word) -> tuple[Term, Later]:
        def followed(side: Term) -> Term:
            return spelled((Letter(side), *after))

        def preceded(side: Term) -> Term:
            return spelled((*before, Letter(side)))

        def proof() -> Proof:
            known = [
                ((first, lambda side: -followed(side)), self.conditions[first]()),
                ((second, preceded), self.conditions[second]()),
            ]
            return granted(replace(self, conditions={}).combination(equation, known))

        equation = eq(followed(first.args[1]), preceded(second.args[1]))
        return equation, proof


def _is_defined(word: Word, found: dict[Word, Poly]) -> bool:
    """Whether the word is one letter, of which the rest of the equation says nothing."""
    if len(word) != 1 or word[0].transposed:
        return False
    rest = (*(x.term for other in found if other != word for x in other), *map(written, found.values()))
    return not any(word[0].term in subterms(part) for part in rest)
