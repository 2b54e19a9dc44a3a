"""Expansion into the entries of a Gram matrix, and the inequalities that such entries obey."""

from itertools import combinations, islice, product

from symbolic_dkl.core.algebra.linear import Parts
from symbolic_dkl.core.syntax.terms import ONE, Term, order
from symbolic_dkl.core.theorems.vectors import gram_entry, inner, norm
from symbolic_dkl.prover.engine.proofs import Fact, by, restated
from symbolic_dkl.prover.procedures.vectors.combinations import (
    Coordinates,
    as_parts,
    by_algebra,
    collected,
    exposed,
    in_a_basis,
    tidied,
)
from symbolic_dkl.prover.procedures.vectors.rewriting import Restatement

# Cauchy-Schwarz is stated for each pair of at most so many vectors.
MAX_PAIRED = 6
MAX_TRIPLES = 2
MAX_EXPANDED = 60


def _is_square(node: Term) -> bool:
    return node.op == "pow" and node.args[0].op == "norm" and node.args[1].value == 2


def factors_of(node: Term) -> tuple[Term, ...]:
    """The two vectors of an inner product or a squared norm; nothing for another term."""
    return node.args if node.op == "inner" else node.args[0].args * 2 if _is_square(node) else ()


def unsquared(*formulas: Term) -> list[Term]:
    """The vectors whose norm occurs other than squared."""
    parents = (node for node in exposed(*formulas) if not _is_square(node) and node.bound is None)
    return list(dict.fromkeys(arg.args[0] for node in parents for arg in node.args if arg.op == "norm"))


class Gram:
    """Rewrites every norm and inner product in one basis."""

    def __init__(self, stated: Restatement, *, change_basis: bool) -> None:
        self.stated = stated
        measures = [node for node in stated.nodes if node.op in ("norm", "inner")]
        lengths = unsquared(stated.goal, *stated.facts)
        normed = [node.args[0] for node in measures if node.op == "norm"]
        wanted = dict.fromkeys(vector for node in measures for vector in node.args)
        in_order = sorted(wanted, key=lambda v: (v not in lengths, v not in normed, order(v)))
        self.found = in_a_basis(stated.context, in_order, change=change_basis)
        self.basis = list(dict.fromkeys(v for found in self.found.values() for v in found))
        # The vectors outside the basis whose norms remain, one for each direction.
        self.directions: list[Term] = []

    def parts(self, vector: Term) -> Parts:
        return as_parts(self.found[vector]) if vector in self.found else ((ONE, vector),)

    def expand(self) -> None:
        stated = self.stated
        seen: set[Term] = set()
        # Outer ones first: an expansion may bring out measures that stood in its coefficients.
        while len(seen) < MAX_EXPANDED:
            waiting = (n for n in reversed(stated.nodes) if n.op == "norm" or factors_of(n))
            if (node := next((n for n in waiting if n not in seen), None)) is None:
                return
            seen.add(node)
            if node.op == "norm":
                self.expand_norm(node.args[0])
            else:
                self.expand_product(node, *factors_of(node))

    def expand_product(self, node: Term, left: Term, right: Term) -> None:
        self.stated.use(
            by_algebra(self.stated.context, "bilinearity", node, self.parts(left), self.parts(right))
        )

    def expand_norm(self, vector: Term) -> None:
        parts = self.parts(vector)
        if parts[1:]:
            multiples = ((self.ratio(self.found[vector], self.found[v]), v) for v in self.directions)
            parts = next((((c, v),) for c, v in multiples if c is not None), parts)
        if parts[1:]:
            self.directions.append(vector)
        else:
            self.stated.use(by_algebra(self.stated.context, "triangle_inequality", vector, parts))

    def ratio(self, vector: Coordinates, other: Coordinates) -> Term | None:
        pivot = next((v for v, c in other.items() if c.value), None)
        if pivot is None or vector.keys() != other.keys():
            return None
        context = self.stated.context
        factor = tidied(context, vector[pivot] / other[pivot])
        return None if collected(context, ((vector[v] - factor * c, v) for v, c in other.items())) else factor

    def triangle(self, vector: Term) -> Fact | None:
        return by_algebra(self.stated.context, "triangle_inequality", vector, self.parts(vector))

    def add_squares(self) -> None:
        for vector in self.directions:
            parts = self.parts(vector)
            self.stated.add(by_algebra(self.stated.context, "bilinearity", norm(vector) ** 2, parts, parts))

    def add_inequalities(self) -> None:
        stated = self.stated
        present = set(stated.nodes)
        for vector in self.directions:
            stated.add(self.triangle(vector))
        entries = set(stated.nodes)
        for u, v in combinations(self.basis, 2):
            if (entry := gram_entry(u, v)) in entries:
                stated.add(by("cauchy_schwarz_for_vectors", *entry.args))
                # Among many vectors, Z3 does better with what is linear in the entries.
                for sign in (ONE, -ONE) if len(self.basis) > 3 else ():
                    stated.add(by("square_of_a_vector", ((ONE, u), (sign, v))))
        if len(self.basis) > 2:
            sized = [v for v in (*self.directions, *self.basis) if norm(v) in present][:MAX_PAIRED]
            for u, v in combinations(sized, 2):
                if u in self.directions:
                    self.add_cauchy_schwarz(u, v)
        triples = (
            t
            for t in combinations(self.basis, 3)
            if all(gram_entry(*p) in entries for p in combinations(t, 2))
        )
        for u, v, w in islice(triples, MAX_TRIPLES):
            for s, t in product((ONE, -ONE), repeat=2):
                stated.add(by("square_of_a_vector", ((ONE, u), (s, v), (t, w))))

    def add_cauchy_schwarz(self, u: Term, v: Term) -> None:
        stated = self.stated
        if expansion := by_algebra(stated.context, "bilinearity", inner(u, v), self.parts(u), self.parts(v)):
            stated.add(restated(by("cauchy_schwarz_for_vectors", u, v), expansion))
