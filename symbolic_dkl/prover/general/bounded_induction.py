"""Induction that stops at n, so that hypotheses about the first n terms serve every case."""

from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.syntax.logic import for_all, ge, implies, le
from symbolic_dkl.core.syntax.terms import Term, substitute
from symbolic_dkl.prover.engine.arithmetic import combine
from symbolic_dkl.prover.engine.context import Context
from symbolic_dkl.prover.engine.proofs import ASSUMPTION, Fact, by, for_any, have


class BoundedInduction:
    """The caller proves `first`, and `following` from `here` in the context `inside`."""

    def __init__(self, context: Context, goal: Term, n: Term, start: Term) -> None:
        self.context, self.goal, self.n, self.start = context, goal, n, start
        self.j = context.fresh(n, goal, start, n)
        self.case = substitute(goal, {n: self.j})
        self.bounded = implies(le(self.j, n), self.case)
        self.k = k = context.fresh(self.j, self.bounded, start, self.j)
        self.first, self.here, self.following = (substitute(goal, {n: value}) for value in (start, k, k + 1))
        self.inside = context.assuming(ge(k, start), le(k + 1, n))

    def conclude(self, reached: Fact, base: Proof, step: Proof) -> Proof | None:
        """The goal. `reached` says that n is at least the start."""
        j, k, n, here, case = self.j, self.k, self.n, self.here, self.case
        earlier = combine(self.inside, here, [Fact(implies(le(k, n), here)), Fact(le(k + 1, n))], here.args)
        if not earlier:
            return None
        first = Proof("otherwise", (self.first,), (base,))
        following = Proof("otherwise", (self.following,), (have([Fact(here, earlier)], step),))
        premises = (ASSUMPTION, first, Proof("fix", (k,), (following,)))
        every = by("induction", self.bounded, j, self.start, premises=premises)
        general = for_all(j, ge(j, self.start), self.bounded)
        shown = combine(self.context, case, [every, Fact(le(j, n))], case.args)
        finish = combine(self.context, self.goal, [reached, by("instance", general, n)], self.goal.args)
        if not shown or not finish:
            return None
        return have([Fact(general, for_any(j, case, shown))], finish)
