"""Z3 on lemmas that were gathered in hope, of which few are needed."""

from collections.abc import Iterator
from itertools import combinations

from symbolic_dkl.core.syntax.logic import eq, gt
from symbolic_dkl.core.syntax.terms import Term, call
from symbolic_dkl.prover.engine.arithmetic import Instance, atoms, combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import Fact, by
from symbolic_dkl.prover.general.algebraic import simplification

_MAX_EXPONENTS = 8


def function_laws(context: Context, goal: Term, *others: Term) -> Iterator[Fact]:
    """Powers and logarithms taken apart, and the goal's exponentials as products of others."""
    found = atoms(goal, *others)
    for atom in (atom for atom in found if atom.op in ("exp", "log", "pow")):
        form, equation = context.simplified(atom)
        if atom.op == "exp":
            yield by("bounds", gt(atom, 0), ())
        if form is not atom and (atom.op != "exp" or form.op != "exp"):
            yield equation
    exponents = [atom.args[0] for atom in found if atom.op == "exp"][:_MAX_EXPONENTS]
    for w in (atom.args[0] for atom in atoms(goal) if atom.op == "exp"):
        for u, v in combinations((other for other in exponents if other is not w), 2):
            if added := simplification(context, eq(w, u + v)):
                law, axiom = (
                    eq(call("exp", w), call("exp", u) * call("exp", v)),
                    Instance("axiom", ("exp.sum", (u, v, w))),
                )
                if proof := combine(context, law, [Fact(eq(w, u + v), added)], (), axiom):
                    yield Fact(law, proof)
