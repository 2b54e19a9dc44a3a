"""The parts of a sum or a product."""

from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, subterms


def totals_in(formula: Term) -> list[Term]:
    """The sums and products that lie under no other binder."""
    return [part for part in subterms(formula, under_binders=False) if part.op in ("Sum", "Product")]


def index_of(total: Term) -> Term:
    assert total.bound is not None
    return total.bound


def with_body(total: Term, body: Term) -> Term:
    return total.with_args((body, *total.args[1:]))


def is_numeric(total: Term) -> bool:
    return total.sort is not Sort.VECTOR
