"""Names that an equation makes depend on something, though the reading would hold them constant."""

from collections.abc import Sequence

from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, subterms
from symbolic_dkl.drafts.jobs import Origin
from symbolic_dkl.drafts.steps.facts import Rule
from symbolic_dkl.prover.engine.universals import uses_in


def hidden_dependence(goal: Term, rules: Sequence[Rule]) -> str | None:
    r"""After `a := x^2`, `\int_0^1 a \, dx = a` would be proved, though what it means is false."""
    stated = (rule.formula for rule in rules if rule.candidate.origin in (Origin.DEFINED, Origin.COMMENT))
    equations = [one.args for one in stated if one.op == "==" and one.args[0].op in NAMED]
    averaged = {part for node in subterms(goal) if node.op in OVER_OUTCOMES for part in subterms(node)}
    for name, value in equations:
        if value.varies and not name.varies and name in averaged and name.sort is not Sort.INTEGER:
            return f"{name} equals a random quantity: declare it random"
    for binder in subterms(goal):
        if binder.op == "Derivative" and binder.bound not in binder.args[0].free and uses_in(binder.args[0]):
            return "it is not clear how what is differentiated depends on its variable"
        if binder.bound is not None:
            variable, used = binder.bound.name, set(subterms(binder.args[0]))
            if hidden := [name for name in _dependent_on(variable, equations) if name in used]:
                return f"{hidden[0]} depends on {variable}, which is bound here: write it as a function"
    return None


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
