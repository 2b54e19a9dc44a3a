"""A monotone function against its limit at an end where it has no value."""

from symbolic_dkl.core.semantics.derivatives import derivative, smooth
from symbolic_dkl.core.semantics.meaning import tends
from symbolic_dkl.core.semantics.theorem import Statement, require, require_real_variable, theorem
from symbolic_dkl.core.syntax.logic import MIRRORED, all_of, between, for_all, precedes
from symbolic_dkl.core.syntax.terms import ZERO, Term, body_at, call, infinity, substitute


@theorem
def monotone_approach(limit: Term, value: Term, point: Term, relation: str) -> Statement:
    """A monotone function stays on one side of its limit."""
    require(limit.op == "Limit" and limit.bound is not None, "this is not a limit")
    assert limit.bound is not None
    (f, end), x = limit.args, limit.bound
    require_real_variable(x, end, point)
    require(infinity(end) or limit.name, "the limit must be from one side")
    require(relation in ("<", "<=", ">=", ">") and not infinity(value), "this is not a comparison of numbers")
    from_above = infinity(end) < 0 if infinity(end) else limit.name == "+"
    low, high = (end, point) if from_above else (point, end)
    slope = call(relation if from_above else MIRRORED[relation], derivative(f, x), ZERO)
    premises = (
        precedes(low, high, strictly=True),
        substitute(smooth(f, x), {x: point}),
        for_all(x, between(low, x, high, strictly=True), all_of(smooth(f, x), slope)),
        tends(limit, value),
    )
    return Statement(premises, call(relation, body_at(limit, point), value))
