"""The values that the facts give to terms."""

from collections.abc import Callable, Iterator

from symbolic_dkl.core.syntax.terms import ZERO, Term, var
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import Fact
from symbolic_dkl.prover.engine.subgoals import turned
from symbolic_dkl.prover.general.chance.rows import by_row


def given_values(context: Context, is_wanted: Callable[[Term], bool]) -> Iterator[Fact]:
    """Equations with a wanted term on the left, whichever way they were written."""
    for fact in (fact for fact in context.facts if fact.op == "=="):
        for i, (side, value) in enumerate((fact.args, fact.args[::-1])):
            if is_wanted(side):
                yield turned(Fact(fact)) if i else Fact(fact)
            elif side.op == "norm" and value is ZERO and is_wanted(side.args[0]):
                # A vector that is written to be 0.
                u = side.args[0]
                yield from filter(None, [by_row(context, "chance.zero_vector", u=u, v=var("u", *u.kind))])
