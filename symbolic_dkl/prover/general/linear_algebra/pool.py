"""Instances of rows at a problem's terms, in normal form. They are proved only if they are chosen."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache, partial
from itertools import islice

from symbolic_dkl import library
from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.kernel.instantiation import Instantiation
from symbolic_dkl.core.kernel.rows import Row
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import conjuncts, disjuncts, eq, ge
from symbolic_dkl.core.syntax.sorts import Shape, Sort
from symbolic_dkl.core.syntax.terms import NAMED, TRUE, Term, call, sizes_in, subterms
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import Law, variants, words
from symbolic_dkl.prover.engine.matching import Binding, Literal
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, proof_of
from symbolic_dkl.prover.engine.relevance import heads
from symbolic_dkl.prover.engine.shapes import ORDERS, compares_numbers
from symbolic_dkl.prover.general.linear_algebra.knowledge import free_parts
from symbolic_dkl.prover.general.linear_algebra.rules import Rules, assumed
from symbolic_dkl.prover.general.linear_algebra.terms import Approach, Terms, unknowns
from symbolic_dkl.prover.general.polarity import leanings

_DEFINITE = ("PSD", "PD")


def is_numerical(formula: Term) -> bool:
    return all(compares_numbers(part) for case in disjuncts(formula) for part in conjuncts(case))


@dataclass(frozen=True, eq=False)
class Lemma:
    # As it was written, and the search for a proof of that.
    source: Term
    search: Callable[[], Proof | None]
    is_given: bool = False
    # Whether it may bring in new vectors. Those about pairs of vectors would do so without end.
    is_fertile: bool = False
    # Whether it counts only once all of its unknowns have come up.
    is_comparison: bool = False
    # How much must yet be shown, such as that a matrix is definite. That is dear where it fails.
    doubts: int = 0
    # In normal form.
    formula: Term = TRUE

    # Another way to the same formula.
    twin: Lemma | None = None

    @cached_property
    def fact(self) -> Fact | None:
        """As it was written."""
        if self.twin and self.twin.fact:
            return self.twin.fact
        return Fact(self.source, proof) if (proof := self.search()) else None


@lru_cache(maxsize=500)
def _rows(about: frozenset[str]) -> list[Row]:
    tags = {"joint", "comparison", *["coordinates"] * ("entry" in about)}
    return [
        row
        for row in library.rows_about(about)
        if tags & {*row.record.get("tags", ())} and "on" in row.record
    ]


@cache
def _matcher(law: Law) -> Literal:
    return Literal(law.matcher.names.union(*map(heads, law.triggers)), law.matcher.steady)


def _shapes(node: Term) -> list[Shape]:
    return [arg.shape for arg in node.args]


class Pool:
    def __init__(self, rules: Rules, goal: Term, approach: Approach) -> None:
        self.rules, self.context, self.source, self.goal = rules, rules.context, goal, rules.laws.form(goal)
        self.lemmas: dict[Term, Lemma] = {}
        # What is known of a matrix or a function as a whole, by its normal form.
        self.properties: dict[Term, Fact] = {}
        # Those that have nothing to do with the others yet.
        self.waiting: list[Lemma] = []
        self.seen: set[object] = set()
        self.matched: dict[object, frozenset[Term]] = {}
        facts = self.facts()
        forms = [self.goal, *(rules.laws.form(fact) for fact in facts if fact.op != "ForAll")]
        self.terms = Terms(
            rules, approach, 4 + max((node.size for form in forms for node in unknowns(form)), default=0)
        )
        self.words = frozenset().union(*map(words, (goal, *forms, *facts)))
        self.labels = tuple(sorted(sizes_in(goal, *facts)))
        self.terms.unknowns |= unknowns(self.goal)
        self.terms.read(goal, is_fertile=True)
        for fact in facts:
            if is_numerical(fact):
                self.add(Lemma(fact, assumed, is_given=True, is_fertile=True))
            elif fact.op == "==":
                self.terms.read(fact, is_fertile=False)
            else:
                self.learn(Fact(fact))
        if compares_numbers(self.goal):
            self.terms.read_products(self.goal)
        if self.goal.op in ORDERS:
            found = leanings(self.context, self.goal)
            self.terms.large = frozenset(node for node, _ in found) - {node for node, way in found if way > 0}
        self.terms.stated = frozenset(self.terms.unknowns)

    def facts(self) -> list[Term]:
        """Those that speak of the goal's unknowns come first."""
        facts = [fact for fact in self.context.facts if fact.op not in ("Surely", "Converges")]
        facts = [fact for fact in facts if self.source.varies or not fact.varies]
        own, form = unknowns(self.goal), self.rules.laws.form
        # That a matrix has an inverse is known to the rules.
        is_of_determinants = "Determinant" in words(self.source)
        for fact in [f for f in facts if {node.op for node in unknowns(f)} == {"Determinant"}]:
            if not is_of_determinants or (fact.op == "!=" and own.isdisjoint(unknowns(form(fact)))):
                facts.remove(fact)
        return sorted(facts, key=lambda fact: not is_numerical(fact) or own.isdisjoint(unknowns(form(fact))))

    def add(self, lemma: Lemma) -> None:
        formula = self.rules.laws.form(lemma.source)
        own = unknowns(formula)
        is_due = own <= self.terms.unknowns or (
            not lemma.is_comparison and not own.isdisjoint(self.terms.unknowns)
        )
        if (twin := self.lemmas.get(formula)) and twin.source is not lemma.source and not twin.is_given:
            self.lemmas[formula] = replace(twin, source=lemma.source, search=lemma.search, twin=twin)
        is_new = formula is not TRUE and not twin
        if is_new and (lemma.is_given or is_due):
            self.context.spend(formula.size // 40)
            self.lemmas[formula] = replace(lemma, formula=formula)
            self.terms.unknowns |= own
            self.words |= words(formula) if lemma.is_fertile else frozenset()
        elif not lemma.is_given:
            self.waiting += [lemma] * is_new
            return
        self.terms.read(lemma.source, is_fertile=lemma.is_fertile)

    def is_new(self, key: object) -> bool:
        is_new = key not in self.seen
        self.seen.add(key)
        return is_new

    def learn(self, fact: Fact) -> None:
        form = fact.formula if fact.formula.op == "ForAll" else self.rules.laws.form(fact.formula)
        if self.properties.setdefault(form, fact) is fact:
            self.terms.offer(fact.formula)
            for part in free_parts(fact.formula) if not self.terms.round else ():
                self.terms.note_spelling(part)
            uses = (
                part for part in subterms(form) if part.op in ("apply", "grad") and part.free <= form.free
            )
            for use in uses if form.op == "ForAll" else ():
                self.terms.read(use, is_fertile=False)

    def grow(self) -> bool:
        """One round. Whether another may bring something new."""
        before = len(self.lemmas) + len(self.properties)
        for node in self.terms.new():
            self.note(node)
        self.add_universals()
        self.apply_rows(only_properties=True)
        if Approach.ANGLES in self.terms.approach:
            self.add_squares()
            self.terms.offer_forms(
                [f.formula.args[0] for form, f in self.properties.items() if form.op == "PSD"]
            )
        self.terms.round += 1
        self.apply_rows(only_properties=False)
        for _ in range(2):
            waiting, self.waiting = self.waiting, []
            for lemma in waiting:
                self.add(lemma)
        return len(self.lemmas) + len(self.properties) > before or self.terms.round == 1

    def add_squares(self) -> None:
        """The signs of squared norms, and what they are when multiplied out."""
        for vector in tuple(self.terms.vectors.values()):
            self.add_square(call("norm", vector))
        for node in [node for node in self.terms.met if node.op in ("norm", "frobenius_norm")]:
            if (
                self.is_new(("square", node, node in self.terms.unknowns))
                and (square := self.rules.laws.form(node**2)) is not node**2
            ):
                self.add_square(node)
                if node in self.terms.unknowns:
                    link = eq(node**2, square)
                    self.lemmas[link] = Lemma(
                        link, partial(self.rules.restated, Fact(TRUE), link), formula=link
                    )
                    self.terms.unknowns |= unknowns(link)
                    self.terms.read(square, is_fertile=False)

    def add_square(self, size: Term) -> None:
        sign = ge(size**2, 0)
        self.add(Lemma(sign, lambda: by("bounds", sign, ()).proof))

    def note(self, node: Term) -> None:
        """What needs no row."""
        views = self.terms.views["Trace"] if node.op == "Trace" else ()
        sides = (side for view in views for side in view.args[0].args if self.is_new(("side", side)))
        for matrix in [node.args[0]] if node.op == "frobenius_norm" else list(sides):
            for side in (matrix, call("Transpose", matrix)):
                self.terms.offer(side, Sort.MATRIX.name)
            self.add_square(call("frobenius_norm", matrix))
        if (
            node.sort is Sort.MATRIX
            and not self.terms.round
            and self.context.effort
            and self.may_be_definite(node)
        ):
            _ = self.premise(self.context, call("PD", node)) or self.premise(self.context, call("PSD", node))

    def may_be_definite(self, matrix: Term) -> bool:
        if matrix.op not in (*NAMED, "Sum", "Expectation") or not self.rules.laws.products.is_symmetric(
            matrix
        ):
            return False
        spoken_of = (
            known for known in self.properties if known.op in _DEFINITE and matrix in subterms(known)
        )
        has_traces = matrix.op not in NAMED and "Trace" in words(self.goal)
        return call("PSD", matrix) not in self.properties and (has_traces or any(spoken_of))

    def add_universals(self) -> None:
        """What is said of every vector, at those at hand."""
        pending = [fact for form, fact in self.properties.items() if form.op == "ForAll"]
        for fact in pending:
            universal, bound = fact.formula, fact.formula.bound
            points = self.terms.points(universal) if bound and bound.shape and not universal.args[1:] else ()
            for point in (p for p in points if bound and p.fits(bound) and self.is_new((universal, p))):
                self.context.spend(1)
                try:
                    instance = by("instance", universal, point, premises=[fact.proof])
                except Refused:
                    continue
                for part in conjuncts(instance.formula):
                    if part.op == "ForAll":
                        pending.append(Fact(part, instance.proof))
                    elif is_numerical(part):
                        self.add(Lemma(part, instance.later, is_fertile=True))

    def apply_rows(self, *, only_properties: bool) -> None:
        """One property may give another, so those rows have two turns."""
        for row in _rows(self.words) * (1 + only_properties):
            general = Law.of(row)
            is_due = not only_properties or not all(map(is_numerical, general.conclusions))
            for law in (
                variants(row, self.labels)
                if is_due and all(map(self.terms.candidates, general.triggers))
                else ()
            ):
                for binding in self.bindings(law, law.triggers, law.start):
                    self.instantiate(law, binding)

    def bindings(self, law: Law, patterns: tuple[Term, ...], binding: Binding) -> Iterator[Binding]:
        """Each is given once, in whichever round it first comes about."""
        if not patterns:
            yield binding
            return
        pattern, nodes = patterns[0], self.terms.candidates(patterns[0])
        if not patterns[1:]:
            key = (law, *binding.values())
            done, self.matched[key] = self.matched.get(key, frozenset()), frozenset(nodes)
            nodes = [node for node in nodes if node not in done]
        nodes = [
            node
            for node in nodes
            if pattern.op == "apply" or _shapes(node) == _shapes(pattern) or not pattern.args
        ]
        self.context.spend(len(nodes) // 4)
        for node in (node for node in nodes if node.shape == pattern.shape):
            for more in islice(_matcher(law).matches(pattern, node, binding), 2):
                yield from self.bindings(law, patterns[1:], more)

    def instantiate(self, law: Law, binding: Binding) -> None:
        self.context.spend(2)
        use = cache(lambda: proof_of(law.use(self.context, binding, self.premise)))
        try:
            put = Instantiation(tuple(binding.values())).of
            parts = list(map(put, law.conclusions))
            wanted = [put(given) for given in law.given if given.op in _DEFINITE]
        except (ClaimError, Refused):
            return
        doubts = sum(self.rules.laws.form(given) not in self.properties for given in wanted)
        for part in parts:
            if is_numerical(part) and "comparison" in law.row.record["tags"]:
                self.add(Lemma(part, use, is_comparison=True, doubts=doubts))
            elif is_numerical(part):
                self.add(
                    Lemma(part, use, is_fertile=all(p.op != "inner" for p in law.triggers), doubts=doubts)
                )
            elif part.op != "==" and self.rules.laws.form(part) not in self.properties and (proof := use()):
                self.learn(Fact(part, proof))

    def premise(self, context: Context, goal: Term) -> Proof | None:
        if context.knows(goal):
            return ASSUMPTION
        form = self.rules.laws.form(goal)
        if known := Fact(TRUE) if form is TRUE else self.properties.get(form):
            return self.rules.restated(known, goal)
        proof = self.rules.prove(context, goal)
        if proof and goal.op in _DEFINITE and context.known.canonical <= self.context.known.canonical:
            self.learn(Fact(goal, proof))
        return proof

    def useful(self) -> list[Lemma]:
        """Without those that have an unknown of which nothing else speaks."""
        lemmas = list(self.lemmas.values())
        while True:
            counts = Counter(node for lemma in lemmas for node in unknowns(lemma.formula))
            counts.update(unknowns(self.goal))
            kept = [x for x in lemmas if x.is_given or all(counts[node] > 1 for node in unknowns(x.formula))]
            if len(kept) == len(lemmas):
                return kept
            lemmas = kept
