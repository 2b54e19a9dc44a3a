"""A statement in a model: every quantity is computed from its definition, and closed formulas remain."""

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import specialised
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.derivations.closed import is_true
from symbolic_dkl.derivations.quantities import Model
from symbolic_dkl.derivations.scope import functions_in
from symbolic_dkl.derivations.statements import Proposition
from symbolic_dkl.derivations.valuation import Valuation


def holds_in(statement: Proposition, model: Model) -> bool | None:
    """Whether the statement is defined and true in the model, or None if a hypothesis is not.

    It raises `ClaimError` where a value cannot be computed, or a relation cannot be decided.
    """
    closed = closed_in(statement, model)
    return None if closed is None else is_true(closed.goal)


def closed_in(statement: Proposition, model: Model) -> Claim | None:
    """The statement with numbers for all its names and quantities, or None if a hypothesis fails."""
    claim = statement.as_read
    try:
        if missing := [name.name for name in claim.variables if name.name not in model.values]:
            raise ClaimError(f"the model gives no value to {', '.join(missing)}")
        valuation = Valuation(statement.quantities, model)
        fixed = {name: valuation.value(name, None) for name in claim.variables if not name.random}
        numbers = {name: value for name, value in fixed.items() if isinstance(value, Term)}
        given = []
        # A definition may refuse arguments that a simpler hypothesis rules out.
        for hypothesis in sorted(claim.given, key=lambda formula: bool(functions_in(formula))):
            given.append(valuation.surely(specialised(hypothesis, numbers)))
            if not is_true(given[-1]):
                return None
        return Claim(valuation.surely(specialised(claim.goal, numbers)), tuple(given))
    except ClaimError as error:
        raise ClaimError(f"{model.place}: {error}") from None
