"""The value of an integral, a sum or a product. Limits ask the search for it, since those stand on limits."""

from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.procedures.integrals.integration import Integration
from symbolic_dkl.prover.procedures.integrals.values import evaluate
from symbolic_dkl.prover.procedures.sums.values import Value, closed_form


def value_of(context: Context, node: Term) -> Term | None:
    if node.op == "Integral":
        integral = evaluate(Integration(context, node, []))
        return integral.value if integral else None
    total = closed_form(context, node)
    return total.term if isinstance(total, Value) else None
