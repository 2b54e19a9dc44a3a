"""Instances of `joint` rows at a problem's terms, in normal form. They are proved only if they are chosen."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import combinations, islice

from symbolic_dkl import library
from symbolic_dkl.core.algebra.words import letters, rotations, spelled
from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.kernel.instantiation import Instantiation
from symbolic_dkl.core.kernel.rows import Row
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.functions import FUNCTIONS
from symbolic_dkl.core.syntax.logic import conjuncts, disjuncts, eq, ge
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import (
    NAMED,
    TRUE,
    Term,
    body_at,
    call,
    order,
    sizes_in,
    subterms,
)
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import Law, variants, words
from symbolic_dkl.prover.engine.matching import Binding, Literal
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, proof_of
from symbolic_dkl.prover.engine.relevance import heads
from symbolic_dkl.prover.engine.shapes import compares_numbers, pointwise_parts, processes
from symbolic_dkl.prover.general.linear_algebra import spellings
from symbolic_dkl.prover.general.linear_algebra.knowledge import free_parts
from symbolic_dkl.prover.general.linear_algebra.rules import Rules

NORMS = ("norm", "p_norm", "max_norm", "operator_norm", "frobenius_norm", "dual_norm")
Search = Callable[[], Proof | None]
_INVERSES = ("Inverse", "matrix_sqrt")
_MOST_VECTORS, _MOST_OTHERS = 10, 8


@lru_cache(maxsize=20_000)
def unknowns(formula: Term) -> frozenset[Term]:
    """The numbers in it that arithmetic does not look into, but for variables."""
    if formula.value is not None or formula.op in ("var", "E", "pi", "size"):
        return frozenset()
    is_open = (
        formula.op in (*FUNCTIONS, "add", "mul", "neg", "div", "pow", "Piecewise") or not formula.is_number
    )
    return frozenset().union(*map(unknowns, formula.args)) if is_open else frozenset([formula])


@lru_cache(maxsize=20_000)
def unsquared(formula: Term) -> frozenset[Term]:
    """The norms that stand in it other than squared."""
    parents = (node for node in pointwise_parts(formula) if node.op != "pow" or node.args[1].value != 2)
    return frozenset(arg for node in parents for arg in node.args if arg.op in NORMS)


def is_numerical(formula: Term) -> bool:
    return all(compares_numbers(part) for case in disjuncts(formula) for part in conjuncts(case))


@dataclass(frozen=True, eq=False)
class Lemma:
    formula: Term
    # As it was written, and the search for a proof of that.
    source: Term
    search: Callable[[], Proof | None]
    is_given: bool = False
    # How many matrices must yet be shown to be definite, or the like. That is dear where it fails.
    doubts: int = 0

    @cached_property
    def proof(self) -> Proof | None:
        return self.search()


@lru_cache(maxsize=500)
def _rows(about: frozenset[str]) -> list[Row]:
    return [
        row for row in library.rows_about(about) if {"joint", "comparison"} & {*row.record.get("tags", ())}
    ]


@cache
def _matcher(law: Law) -> Literal:
    return Literal(law.matcher.names.union(*map(heads, law.triggers)), law.matcher.steady)


class Pool:
    def __init__(self, rules: Rules, goal: Term) -> None:
        self.rules, self.context, self.goal = rules, rules.context, rules.laws.form(goal)
        self.source = goal
        self.lemmas: dict[Term, Lemma] = {}
        # What is known of a matrix or a function as a whole, by its normal form.
        self.properties: dict[Term, Fact] = {}
        # What patterns are matched against, each with the round from which it counts.
        self.terms: dict[str, dict[Term, int]] = defaultdict(dict)
        self.vectors: dict[Term, Term] = {}
        self.written: dict[Term, dict[Term, None]] = defaultdict(dict)
        self.unknowns = set(unknowns(self.goal))
        # Comparisons, which count only once all of their unknowns have come up.
        self.waiting: dict[Term, tuple[Search, int]] = {}
        # Those such as `A @ u` in `inner(u, A @ u)`, which are seldom needed, and so wait for a round.
        self.images: dict[Term, None] = {}
        self.subjects: dict[Term, None] = {}
        self.seen: set[object] = set()
        self.matched: dict[object, frozenset[Term]] = {}
        self.round = 0
        facts = [fact for fact in self.context.facts if fact.op not in ("Surely", "Converges")]
        facts = [fact for fact in facts if goal.varies or not fact.varies]
        if "Determinant" not in words(goal):
            facts = [fact for fact in facts if {node.op for node in unknowns(fact)} != {"Determinant"}]
        facts.sort(
            key=lambda fact: not is_numerical(fact) or self.unknowns.isdisjoint(self.unknowns_of(fact))
        )
        forms = [self.goal, *(rules.laws.form(fact) for fact in facts if fact.op != "ForAll")]
        self.largest = 4 + max((node.size for form in forms for node in unknowns(form)), default=0)
        self.words = frozenset().union(*map(words, (goal, *forms, *facts)))
        self.labels = tuple(sorted(sizes_in(goal, *facts)))
        self.read(goal, is_fertile=True)
        for fact in facts:
            if is_numerical(fact):
                self.add(fact, lambda: ASSUMPTION, is_given=True)
            elif fact.op == "==":
                self.read(fact, is_fertile=False)
            else:
                self.learn(Fact(fact))

    def unknowns_of(self, node: Term) -> frozenset[Term]:
        return unknowns(self.rules.laws.form(node))

    def add(
        self,
        source: Term,
        search: Search,
        *,
        is_given: bool = False,
        is_fertile: bool = False,
        doubts: int = 0,
    ) -> None:
        """Only a fertile lemma brings in new vectors: those about pairs would do so without end."""
        formula = self.rules.laws.form(source)
        self.context.spend(formula.size // 40)
        own = unknowns(formula)
        is_new = formula is not TRUE and formula not in self.lemmas
        if is_new and (is_given or not own or not own.isdisjoint(self.unknowns)):
            self.lemmas[formula] = Lemma(formula, source, search, is_given, doubts)
            self.unknowns |= own
            self.words |= words(formula) if is_fertile else frozenset()
        elif not is_given:
            return
        self.read(source, is_fertile=is_given or is_fertile)

    def learn(self, fact: Fact) -> None:
        form = fact.formula if fact.formula.op == "ForAll" else self.rules.laws.form(fact.formula)
        if self.properties.setdefault(form, fact) is fact:
            self.offer(fact.formula)
            for part in free_parts(fact.formula) if not self.round else ():
                self.written[spellings.direction(self.rules, part)][part] = None

    def offer(self, view: Term, key: str = "") -> None:
        self.terms[key or view.op].setdefault(view, self.round)

    def read(self, source: Term, *, is_fertile: bool) -> None:
        """Its norms, traces and the like, as they are written and in normal form."""
        form = self.rules.laws.form(source)
        for node in sorted(unsquared(form), key=order):
            self.offer(node)
        for node in dict.fromkeys((*pointwise_parts(source), *pointwise_parts(form))):
            is_of_spaces = node.shape or any(arg.shape for arg in node.args) or node.op == "apply"
            if not is_of_spaces or node.sort is Sort.FORMULA or (self.round and node.size > self.largest):
                continue
            if node not in self.subjects and node.shape:
                self.written[spellings.direction(self.rules, node)][node] = None
            self.subjects[node] = None
            if is_fertile and (node.op in NORMS or node.op == "inner"):
                tails = (
                    spellings.tails(node) if node.op in ("inner", "norm") and node in unknowns(form) else ()
                )
                for vector in (*(arg for arg in node.args if arg.sort is Sort.VECTOR), *tails):
                    is_measured = node.op != "inner" and vector in node.args
                    if is_measured or vector.op != "matmul" or not words(vector).isdisjoint(_INVERSES):
                        self.add_vector(vector)
                    elif not self.round:
                        self.images[vector] = None

    def add_vector(self, vector: Term) -> None:
        key = spellings.direction(self.rules, vector := spellings.weighted(vector)[1])
        # The square of a sum is a double sum, which is dear and seldom helps.
        is_cheap = processes(key) in ([], [key]) or any(
            key in node.args for node in self.unknowns if node.op in NORMS
        )
        if len(self.vectors) < _MOST_VECTORS + 2 * self.context.effort and key.shape and is_cheap:
            self.offer(self.vectors.setdefault(key, vector), Sort.VECTOR.name)

    def grow(self) -> bool:
        """One round. Whether there is anything new."""
        before = len(self.lemmas) + len(self.properties)
        nodes = [node for node in self.subjects if node not in self.seen]
        self.seen.update(nodes)
        for node in nodes:
            self.context.spend(1)
            for view in self.views(node):
                self.offer(view)
            self.note(node)
        for vector in self.images if self.round == 1 and self.context.effort else ():
            self.add_vector(vector)
        self.add_universals()
        self.apply_rows(only_properties=True)
        self.add_forms()
        self.round += 1
        self.apply_rows(only_properties=False)
        for source in [source for source in self.waiting if self.unknowns_of(source) <= self.unknowns]:
            search, doubts = self.waiting.pop(source)
            self.add(source, search, doubts=doubts)
        return len(self.lemmas) + len(self.properties) > before or self.round == 1

    def views(self, node: Term) -> Iterator[Term]:
        """The term, with its argument written in each way that a row may look for."""
        if node.op == "grad":
            yield from (node, body_at(node, node.args[1]))
            return
        if (
            node.op not in ("inner", "norm", "add", "mul", "neg", "div", "matmul", "outer")
            and node.op != "var"
        ):
            yield node
        if node.op not in (*NORMS, "apply", "Determinant", "Trace") or not node.is_number:
            return
        if node not in self.unknowns and node.op != "Trace":
            return
        place = -1 if node.op in ("apply", "dual_norm") else 0
        if not (arg := node.args[place]).shape:
            return

        def at(whole: Term, value: Term) -> Term:
            args = list(whole.args)
            args[place] = value
            return whole.with_args(args)

        rules = self.rules
        spelled_so = dict.fromkeys([arg, *self.written.get(spellings.direction(rules, arg), ())][:5])
        found = [view for other in spelled_so for view in spellings.written_products(other)]
        if node.op == "Trace":
            turned = rotations(letters(arg)) if node in self.unknowns else ()
            found += [call("matmul", *map(spelled, pair)) for word in turned for pair in spellings.cuts(word)]
            for side in (side for view in found for side in view.args):
                self.add_matrix(side)
            yield from (at(node, view) for view in found)
            return
        for other in spelled_so:
            found += spellings.averages(other)
            found += spellings.written_sums(other, every_way=other is not arg) if arg.op == "add" else ()
        alike = (other for other in self.subjects if other.op == node.op and other in self.unknowns)
        others = [
            o.args[place]
            for o in alike
            if o is not node and o.args[place].kind == arg.kind and at(o, arg) is node
        ]
        if node.op != "norm" or node in self.terms["norm"]:
            found += spellings.by_means_of(rules, arg, others[:_MOST_OTHERS])
        found += [*spellings.factored(rules, arg), *spellings.multiples(rules, arg)]
        found += spellings.updates(rules, arg) if node.op == "Determinant" else ()
        yield from (at(node, view) for view in found)

    def add_matrix(self, matrix: Term) -> None:
        for side in (matrix, call("Transpose", matrix)):
            self.offer(side, Sort.MATRIX.name)
        self.add_square(call("frobenius_norm", matrix))

    def add_square(self, size: Term) -> None:
        sign = ge(size**2, 0)
        self.add(sign, lambda: by("bounds", sign, ()).proof)

    def note(self, node: Term) -> None:
        """What needs no row."""
        if node.op == "frobenius_norm":
            self.add_matrix(node.args[0])
        if node.op in ("norm", "frobenius_norm") and (square := self.rules.laws.form(node**2)) is not node**2:
            self.add_square(node)
            if node in self.unknowns:
                link = eq(node**2, square)
                self.lemmas[link] = Lemma(link, link, lambda: self.rules.restated(Fact(TRUE), link))
                self.unknowns |= unknowns(link)
                self.read(square, is_fertile=False)
        if (
            node.sort is Sort.MATRIX
            and node.op in (*NAMED, "Sum", "Expectation")
            and not self.round
            and self.context.effort
        ):
            is_spoken_of = any(p.op in ("PSD", "PD") and node in subterms(p) for p in self.properties)
            if self.rules.laws.products.is_symmetric(node) and (
                is_spoken_of or (node.op not in NAMED and "Trace" in self.words)
            ):
                _ = self.premise(self.context, call("PD", node)) or self.premise(
                    self.context, call("PSD", node)
                )

    def add_forms(self) -> None:
        """Bilinear forms at pairs of vectors, if they bring in no new unknown."""
        forms = [fact.formula.args[0] for form, fact in self.properties.items() if form.op == "PSD"]
        vectors = list(self.vectors.values())
        for u, v in (*((u, u) for u in vectors), *combinations(vectors, 2)):
            for matrix in (None, *forms) if u.shape == v.shape else ():
                if matrix and matrix.shape[:1] != u.shape:
                    continue
                if sum(bool(processes(self.rules.laws.form(x))) for x in (u, v, matrix) if x) > 1 + (
                    not matrix
                ):
                    continue
                view = call("inner", u, call("matmul", matrix, v) if matrix else v)
                own = self.unknowns_of(view)
                if u is v and not matrix:
                    self.add_square(call("norm", u))
                elif (own & self.unknowns) if u is v else own <= self.unknowns:
                    self.offer(view, "form" if matrix else "inner")
        self.context.spend(len(vectors) ** 2 * (1 + len(forms)) // 8)

    def add_universals(self) -> None:
        """What is said of every vector, at those at hand."""
        uses = (node.args[-1] for node in self.subjects if node.op in ("apply", "grad"))
        points = dict.fromkeys(map(self.rules.laws.form, (*uses, *self.vectors.values())))
        pending = [fact for form, fact in self.properties.items() if form.op == "ForAll"]
        for fact in pending:
            universal = fact.formula
            if universal.args[1:] or universal.bound is None or not universal.bound.shape:
                continue
            for point in (p for p in points if p.fits(universal.bound) and (universal, p) not in self.seen):
                self.seen.add((universal, point))
                self.context.spend(1)
                try:
                    instance = by("instance", universal, point, premises=[fact.proof])
                except Refused:
                    continue
                for part in conjuncts(instance.formula):
                    if part.op == "ForAll":
                        pending.append(Fact(part, instance.proof))
                    elif is_numerical(part):
                        self.add(part, instance.later, is_fertile=True)

    def apply_rows(self, *, only_properties: bool) -> None:
        for row in _rows(self.words) * (1 + only_properties):
            general = Law.of(row)
            if all(map(is_numerical, general.conclusions)) and only_properties:
                continue
            if not all(map(self.candidates, general.triggers)):
                continue
            for law in variants(row, self.labels):
                for binding in self.bindings(law, law.triggers, law.start):
                    self.instantiate(law, binding)

    def candidates(self, pattern: Term) -> list[Term]:
        if pattern.op == "apply":
            # A function of a vector may stand for any term in that vector, such as a norm.
            return [node for key in ("apply", *NORMS) for node in self.terms.get(key, ())]
        is_form = pattern.op == "inner" and pattern.args[1].op == "matmul"
        return list(
            self.terms.get(
                "form" if is_form else pattern.sort.name if pattern.op == "var" else pattern.op, ()
            )
        )

    def bindings(self, law: Law, patterns: tuple[Term, ...], binding: Binding) -> Iterator[Binding]:
        """Each is given once, in whichever round it first comes about."""
        if not patterns:
            yield binding
            return
        pattern, *others = patterns
        nodes = self.candidates(pattern)
        if not others:
            key = (law, pattern, *binding.values())
            done, self.matched[key] = self.matched.get(key, frozenset()), frozenset(nodes)
            nodes = [node for node in nodes if node not in done]
        for node in (node for node in nodes if node.shape == pattern.shape):
            for more in islice(_matcher(law).matches(pattern, node, binding), 2):
                yield from self.bindings(law, patterns[1:], more)

    def instantiate(self, law: Law, binding: Binding) -> None:
        self.context.spend(1)
        use = cache(lambda: proof_of(law.use(self.context, binding, self.premise)))
        try:
            put = Instantiation(tuple(binding.values())).of
            parts = list(map(put, law.conclusions))
            wanted = [put(given) for given in law.given if given.op in ("PSD", "PD")]
        except (ClaimError, Refused):
            return
        doubts = sum(self.rules.laws.form(given) not in self.properties for given in wanted)
        for part in parts:
            if is_numerical(part) and "comparison" in law.row.record["tags"]:
                self.waiting[part] = use, doubts
            elif is_numerical(part):
                self.add(part, use, is_fertile=all(p.op != "inner" for p in law.triggers), doubts=doubts)
            elif part.op != "==" and self.rules.laws.form(part) not in self.properties and (proof := use()):
                self.learn(Fact(part, proof))

    def premise(self, context: Context, goal: Term) -> Proof | None:
        if context.knows(goal):
            return ASSUMPTION
        form = self.rules.laws.form(goal)
        if known := self.properties.get(form):
            return self.rules.restated(known, goal)
        if form is TRUE:
            return self.rules.restated(Fact(TRUE), goal)
        proof = self.rules.prove(context, goal)
        if proof and goal.op in ("PSD", "PD") and context.known.canonical <= self.context.known.canonical:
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
