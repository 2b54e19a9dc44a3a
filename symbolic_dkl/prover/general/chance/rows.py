"""Rows that are used at stated values, where matching would not find them."""

from collections.abc import Sequence
from functools import cache

from symbolic_dkl import library
from symbolic_dkl.core.kernel.instantiation import head
from symbolic_dkl.core.kernel.rows import Row
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import all_of, in_range
from symbolic_dkl.core.syntax.sorts import UNSIZED, Sort
from symbolic_dkl.core.syntax.terms import Operand, Term, make, term
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import Law
from symbolic_dkl.prover.engine.matching import filled
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.general.chance.null_sets import informed, sure_instances

# A term, or the variables of a family or function and then its body.
Value = Operand | tuple[Term, ...]
_VARIANTS = {Sort.VECTOR: ".vectors", Sort.INTEGER: ".integers"}


@cache
def _rows() -> dict[str, Row]:
    return {row.name: row for row in library.all_rows()}


@cache
def _law(name: str, sizes: tuple[tuple[str, str], ...]) -> Law:
    return Law(_rows()[name], sizes)


def by_row(
    context: Context, name: str, lemmas: Sequence[Fact] = (), like: Term | None = None, /, **values: Value
) -> Fact | None:
    """What a row says, without the remark that it is defined. `like` chooses the variant for its sort."""
    variant = name + _VARIANTS.get(like.sort, "") if like else name
    shape = like.shape if like else ()
    own = UNSIZED if variant in _rows() else "n"
    law = _law(
        variant if variant in _rows() else name, ((own, shape[0]),) if shape and shape[0] != own else ()
    )
    binding = dict(law.start)
    for op, label, (sort, sizes), random in law.matcher.names:
        if label in values:
            *points, value = given if isinstance(given := values[label], tuple) else (term(given),)
            pattern = make(op, tuple(points), label, None, sort, random, sizes)
            binding[head(pattern)] = pattern, value
    if not (fact := law.use(informed(context, lemmas), binding)):
        return None
    said = [part for part in law.conclusions if part.op == "Converges"] or law.conclusions
    return Fact(all_of(*(filled(part, binding) for part in said)), have(lemmas, fact.proof))


class Index:
    """An arbitrary index in the range of a binder, and what is known there."""

    def __init__(self, context: Context, binder: Term, *avoid: Term) -> None:
        assert binder.bound is not None
        self.ends, self.k = binder.args[1:], context.fresh(binder.bound, binder, *avoid)
        self.context = context.assuming(in_range(binder, self.k))
        self.lemmas: list[Fact] = []

    def about(self, *terms: Term) -> Context:
        self.lemmas += (found := sure_instances(self.context, *terms))
        self.context = informed(self.context, found)
        return self.context

    def over(self, op: str, body: Term) -> Term:
        return make(op, (body, *self.ends), "", self.k)

    def for_each(self, fact: Fact) -> Fact:
        return Fact(
            self.over("ForAll", fact.formula), Proof("fix", (self.k,), (have(self.lemmas, fact.proof),))
        )
