"""Names that an equation makes depend on something, though the reading would hold them constant."""

from collections.abc import Sequence

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.terms import Term, subterms


def require_written_dependence(goal: Term, given: Sequence[Term]) -> None:
    r"""After `a := x^2`, `\int_0^1 a \, dx = a` would be proved, though what it means is false."""
    equations = [one.args for one in given if one.op == "==" and one.args[0].op in ("var", "index")]
    for name, value in equations:
        if value.varies and not name.varies:
            raise ClaimError(f"{name} equals a random quantity: declare it random")
    for binder in (node for node in subterms(goal) if node.bound is not None):
        assert binder.bound is not None
        variable, used = binder.bound.name, set(subterms(binder.args[0]))
        if hidden := [name for name in _dependent_on(variable, equations) if name in used]:
            raise ClaimError(
                f"{hidden[0]} depends on {variable}, which is bound here: write it as a function"
            )


def _dependent_on(variable: str, equations: Sequence[Sequence[Term]]) -> list[Term]:
    """Directly or through one another, without showing it as `a_t` does."""

    def shows(term: Term) -> bool:
        return any(name.name == variable for name in term.free)

    found: list[Term] = []
    pending = [(name, value) for name, value in equations if not shows(name)]
    while new := [name for name, value in pending if shows(value) or set(subterms(value)) & set(found)]:
        found += new
        pending = [(name, value) for name, value in pending if name not in set(new)]
    return found
