"""The block that a spec repeats, and what a block does to the diagonal."""

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.terms import ONE, Term
from symbolic_dkl.kernels.layering import layering
from symbolic_dkl.kernels.spec import FromInput, Repeat, Spec, Stack, contains, joined, nodes
from symbolic_dkl.kernels.steps import Derivation, inlined, needed
from symbolic_dkl.kernels.validity.forms import expression
from symbolic_dkl.language.sympy_terms import from_sympy

# The most nodes in an exact diagonal.
_LARGEST = 150


def has_symbolic_depth(spec: Spec) -> bool:
    return any(isinstance(node, Repeat) and node.depth.value is None for node in nodes(spec))


def repeated_block(spec: Spec) -> Spec | None:
    """B, if the spec ends in repeat(B, L) with a symbol L, and B first receives unit vectors."""
    *below, last = layering(spec) or (spec,)
    if not isinstance(last, Repeat) or any(map(has_symbolic_depth, (*below, last.spec))):
        return None
    if below and (contains(last, FromInput) or exact_diagonal(joined(Stack, *below), ONE) is not ONE):
        return None
    return last.spec


def exact_diagonal(spec: Spec, square: Term) -> Term | None:
    """k(x, x) where <x, x> is this, if it has a short formula."""
    try:
        whole = inlined(needed(Derivation(spec, (square,) * 3).steps), _LARGEST)
        return None if whole is None or whole.binders else from_sympy(expression(whole))
    except ClaimError:
        return None
