"""Sums and expectations of vectors: an inner product is taken into them, or out."""

from collections.abc import Iterator

from symbolic_dkl.core.algebra.linear import times
from symbolic_dkl.core.syntax.logic import conjuncts, eq, in_range, le
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ONE, Term, add, bind, body_at, call, canonical, replace
from symbolic_dkl.core.theorems.vectors import gram_entry, inner, norm
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import Fact, by
from symbolic_dkl.prover.engine.universals import new_instances
from symbolic_dkl.prover.procedures.vectors.combinations import coordinates, exposed, tidied
from symbolic_dkl.prover.procedures.vectors.gram import factors_of
from symbolic_dkl.prover.procedures.vectors.rewriting import Restatement


def totals(*formulas: Term) -> list[Term]:
    """The sums and expectations that have vectors in them."""
    return [node for node in exposed(*formulas) if node.op in ("Sum", "Expectation")]


def _main_part(work: Restatement, fact: Fact | None) -> Fact | None:
    """The relation in a conclusion. The rest, that something converges, joins the facts."""
    if fact is None:
        return None
    relation, *finite = sorted(conjuncts(fact.formula), key=lambda part: part.op == "Converges")
    work.lemmas.append(fact)
    work.kept += finite
    return Fact(relation)


def norm_bound(work: Restatement, total: Term) -> Fact | None:
    use = ("norm_of_sum", total) if total.op == "Sum" else ("absolute_expectation", total.args[0])
    return _main_part(work, work.context.apply(*use))


def bound_from_below(work: Restatement, total: Term) -> Fact | None:
    """A weighted sum or mean of norms is at least the norm of that of the vectors."""
    factors = list(_factors(total.args[0]))
    length = next((factor for factor in factors if factor.op == "norm"), None)
    if length is None or total.sort is Sort.VECTOR:
        return None
    factors.remove(length)
    vectors = total.with_args((times(*factors, length.args[0]), *total.args[1:]))
    if (bound := norm_bound(work, vectors)) is None:
        return None
    smaller, norms = bound.formula.args
    weights = work.context.deeper().fact(eq(norms, total))
    proof = combine(work.start, le(smaller, total), [bound, weights]) if weights else None
    return Fact(le(smaller, total), proof) if proof else None


def bound_by_norms(work: Restatement, total: Term) -> Fact | None:
    """An upper bound for a vector's norm, or for a sum or mean of inner products, by the terms' norms."""
    if total.sort is Sort.VECTOR:
        return norm_bound(work, total)
    if (body := total.args[0]).op != "inner":
        return None
    larger = total.with_args((norm(body.args[0]) * norm(body.args[1]), *total.args[1:]))
    return work.context.deeper().fact(le(total, larger))


def weights_out(work: Restatement, total: Term) -> Fact | None:
    """A sum of norms of multiples, as a weighted sum of norms."""
    if total.op != "Sum" or total.args[0].op != "norm":
        return None
    splitting = _Splitting(work, total)
    found = coordinates(splitting.inside, splitting.body.args[0])
    if len(found) != 1 or ONE in found.values():
        return None
    ((vector, weight),) = found.items()
    informed = splitting.inside.assuming(*(f.formula for f in new_instances(splitting.inside, weight)))
    weighted = splitting.total_of(tidied(informed, call("Abs", weight)) * norm(vector))
    return work.context.deeper().apply("termwise", total, weighted, "==")


def _moved_in(work: Restatement, vector: Term, total: Term) -> Term | None:
    """The sum or expectation of inner products. That it equals `inner(vector, total)` joins the lemmas."""
    name = "inner_product_with_sum" if total.op == "Sum" else "inner_product_with_mean"
    fact = _main_part(work, work.context.apply(name, vector, total))
    return fact.formula.args[1] if fact else None


def move_products_in(work: Restatement) -> None:
    for entry in work.nodes:
        pair = factors_of(entry) or ()
        for vector, total in (pair, pair[::-1]) if pair else ():
            if total.op in ("Sum", "Expectation") and (moved := _moved_in(work, vector, total)):
                product = inner(vector, total)
                turned = by("bilinearity", product, ((ONE, vector),), ((ONE, total),))
                proof = combine(work.start, eq(entry, moved), [turned, Fact(eq(product, moved))])
                work.rewrite(Fact(eq(entry, moved), proof) if proof else None)
                break


def move_constants_out(work: Restatement) -> None:
    """Write each sum and expectation as a combination of those of single products."""
    for total in totals(work.goal, *work.facts):
        if total in work.nodes:
            _Splitting(work, total).rewrite()


class _Splitting:
    def __init__(self, work: Restatement, total: Term) -> None:
        self.work, self.total, self.inside = work, total, work.context
        self.index, self.body = None, total.args[0]
        if total.bound is not None:
            self.index = self.inside.fresh(total.bound, work.goal)
            self.body = body_at(total, self.index)
            self.inside = self.inside.assuming(in_range(total, self.index))

    def varies(self, node: Term) -> bool:
        return node.varies if self.index is None else self.index in node.free

    def total_of(self, body: Term) -> Term:
        if self.index is None:
            return call("Expectation", body)
        return bind("Sum", self.index, body, *self.total.args[1:])

    def monomials(self, number: Term) -> Iterator[tuple[Term, list[Term]]]:
        """Each term of the expanded number, as a constant and the factors that vary."""
        expanded = tidied(self.inside, number)
        for monomial in expanded.args if expanded.op == "add" else (expanded,):
            factors = list(_factors(monomial))
            yield times(*(f for f in factors if not self.varies(f))), [*filter(self.varies, factors)]

    def vector_parts(self) -> Iterator[tuple[Term, Term]]:
        for vector, weight in coordinates(self.inside, self.body).items():
            for constant, factors in self.monomials(weight):
                if self.varies(vector):
                    yield constant, times(*factors, vector)
                else:
                    yield times(constant, vector), times(*factors)

    def number_parts(self) -> Iterator[tuple[Term, Term]]:
        # Inner sums first. Only their form is wanted here: linearity has it proved again.
        nested = Restatement(self.inside, eq(self.body, 0))
        for total in totals(self.body):
            _Splitting(nested, total).rewrite()
        for constant, factors in self.monomials(_expanded(self.inside, nested.goal.args[0])):
            product = next(
                (f for f in factors if f.op == "inner" and not all(map(self.varies, f.args))), None
            )
            if product is None:
                yield constant, times(*factors)
                continue
            fixed, varying = sorted(product.args, key=self.varies)
            yield constant, inner(fixed, times(*(f for f in factors if f is not product), varying))

    def rewrite(self) -> None:
        work, is_vector = self.work, self.total.sort is Sort.VECTOR
        parts = tuple(self.vector_parts() if is_vector else self.number_parts())
        equations = []
        for _, part in parts:
            if part.op == "inner" and not self.varies(part.args[0]):
                vector, total = part.args[0], self.total_of(part.args[1])
                if _moved_in(work, vector, total):
                    stated = eq(inner(vector, total), self.total_of(part))
                    equations.append(by("mirroring", stated, eq(*stated.args[::-1])))
        if parts not in ((), ((ONE, self.body),)):
            if self.index is None:
                fact = work.context.apply("linearity_of_expectation", self.body, parts)
            else:
                sums = tuple((constant, self.total_of(part)) for constant, part in parts)
                fact = work.context.apply("linearity_of_sums", self.total, sums)
            work.rewrite(_main_part(work, fact))
        for equation in equations:
            old, new = equation.formula.args
            for alike in (node for node in work.nodes if canonical(node) is canonical(old)):
                work.rewrite(Fact(eq(alike, new), equation.proof))


def _factors(monomial: Term) -> Iterator[Term]:
    match monomial.op, monomial.args:
        case "mul", parts:
            yield from (factor for part in parts for factor in _factors(part))
        case "neg", (part,):
            yield from (-ONE, *_factors(part))
        case "div", (top, bottom):
            yield from (*_factors(top), *(ONE / factor for factor in _factors(bottom)))
        case _:
            yield monomial


def _expanded(context: Context, number: Term) -> Term:
    for node in reversed(exposed(number)):
        if pair := factors_of(node):
            left, right = (coordinates(context, vector).items() for vector in pair)
            number = replace(
                number, node, add(*(c * d * gram_entry(x, y) for x, c in left for y, d in right))
            )
    return number
