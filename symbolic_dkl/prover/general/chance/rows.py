"""Rows that are used at stated values, where matching would not find them."""

from collections.abc import Mapping, Sequence

from symbolic_dkl import library
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import all_of, conjuncts, in_range
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Operand, Term, make, term
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.laws import at_values
from symbolic_dkl.prover.engine.proofs import Fact, have
from symbolic_dkl.prover.general.chance.null_sets import sure_instances

# A term, or the variables of a family or function and then its body.
Value = Operand | tuple[Term, ...]
_VARIANTS = {Sort.VECTOR: ".vectors", Sort.INTEGER: ".integers"}


def by_row(
    context: Context, name: str, lemmas: Sequence[Fact] = (), like: Term | None = None, /, **values: Value
) -> Fact | None:
    """What a row says, with the lemmas as further facts. `like` chooses the variant for its sort."""
    variant = name + _VARIANTS.get(like.sort, "") if like else name
    terms = {key: value if isinstance(value, tuple) else term(value) for key, value in values.items()}
    fact = at_values(context.having(lemmas), variant if library.row_named(variant) else name, **terms)
    if fact is None:
        return None
    finite = [part for part in conjuncts(fact.formula) if part.op == "Converges"]
    return Fact(all_of(*finite) if finite else fact.formula, have(lemmas, fact.proof))


class Index:
    """An arbitrary index in the range of a binder, and what is known there."""

    def __init__(self, context: Context, binder: Term, *avoid: Term) -> None:
        assert binder.bound is not None
        self.ends, self.k = binder.args[1:], context.fresh(binder.bound, binder, *avoid)
        self.outside, self.context = context, context.assuming(in_range(binder, self.k))
        self.lemmas: list[Fact] = []

    def about(self, *terms: Term) -> Context:
        self.lemmas += (found := sure_instances(self.context, *terms))
        self.context = self.context.having(found)
        return self.context

    def over(self, op: str, body: Term) -> Term:
        return make(op, (body, *self.ends), "", self.k)

    def for_each(self, fact: Fact) -> Fact:
        return Fact(
            self.over("ForAll", fact.formula), Proof("fix", (self.k,), (have(self.lemmas, fact.proof),))
        )

    def row(
        self,
        name: str,
        families: Mapping[str, Term],
        each: Fact | None = None,
        like: Term | None = None,
        /,
        **values: Value,
    ) -> Fact | None:
        """A row about the range from l to n, for terms in this index. `each` is a lemma about one of them."""
        values |= {key: (self.k, body) for key, body in families.items()}
        lemmas = [self.for_each(each)] if each else []
        return by_row(self.outside, name, lemmas, like, l=self.ends[0], n=self.ends[1], **values)
