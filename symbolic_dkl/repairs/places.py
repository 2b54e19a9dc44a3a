"""Changing one occurrence of a subterm."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.terms import Term, mul
from symbolic_dkl.numerics.solving import folded
from symbolic_dkl.repairs.trials import Proposal


@dataclass(frozen=True)
class Place:
    # The terms from a whole formula down to the subterm, and which argument each is of the one before.
    chain: tuple[Term, ...]
    path: tuple[int, ...] = ()

    @property
    def node(self) -> Term:
        return self.chain[-1]

    @property
    def ancestors(self) -> Iterator[tuple[Term, int]]:
        """From the parent up, each with the index of the argument that leads here."""
        return zip(self.chain[-2::-1], self.path[::-1], strict=True)

    def lies_in(self, op: str, index: int) -> bool:
        return any(parent.op == op and at == index for parent, at in self.ancestors)

    @property
    def is_under_a_binder(self) -> bool:
        return any(parent.bound is not None and at == 0 for parent, at in self.ancestors)

    def below(self) -> Iterator["Place"]:
        """Every place inside, outer and later ones first. A rational number is one place."""
        for index, arg in reversed(list(enumerate(self.node.args))):
            inner = Place((*self.chain, arg), (*self.path, index))
            yield inner
            if arg.value is None:
                yield from inner.below()

    def formula_with(self, new: Term) -> Term:
        for parent, at in self.ancestors:
            args = (*parent.args[:at], new, *parent.args[at + 1 :])
            if parent.op == "mul":
                new = mul(*(arg for arg in args if arg is not new or arg.value != 1))
            else:
                changed = parent.with_args(args)
                is_idle = new.value == (0 if parent.op == "add" else 1) or parent.op == new.op == "neg"
                new = folded(changed) if is_idle else changed
        return new

    def claim_with(self, claim: Claim, new: Term) -> Claim:
        old, formula = self.chain[0], self.formula_with(new)
        if old is claim.goal:
            return replace(claim, goal=formula)
        return replace(claim, given=tuple(formula if one is old else one for one in claim.given))

    def proposal(self, claim: Claim, new: Term) -> Proposal:
        variant, formula = self.claim_with(claim, new), self.formula_with(new)
        if self.chain[0] is not claim.goal:
            return Proposal(variant, f"assume {formula} instead of {self.chain[0]}")
        if len(formula.args) != 2 or formula.op in ("and", "or") or formula.bound is not None:
            return Proposal(variant, f"write {new} for {self.node}")
        side = self.path[0]
        return Proposal(variant, f"the {('left', 'right')[side]} side is {formula.args[side]}")


def places(formula: Term) -> Iterator[Place]:
    return Place((formula,)).below()


def proposals(claim: Claim, changes: Iterable[tuple[Place, Term]]) -> Iterator[Proposal]:
    for place, new in changes:
        try:
            proposal = place.proposal(claim, new)
        except ClaimError:
            continue
        yield proposal
