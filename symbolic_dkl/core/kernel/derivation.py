"""What a derivation may take from its premises, and the one place where it is accepted.

A random premise that holds almost surely for each value of a real name may still fail, at every outcome, for
some value: a uniform draw differs from each number, but not from itself. Such a name is *pointwise*. It
takes only countably many values, and none that is random.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from symbolic_dkl.core.kernel.rules import Proof, sequent, verify
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import meaning
from symbolic_dkl.core.semantics.premises import hypotheses
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.logic import implies, surely
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, bind, substitute

Values = Mapping[Term, Term]
# What may jump or be strict, and so can fail on a different null set for each value.
_NOT_CLOSED = ("<", ">", "!=", "not", "Piecewise", "floor", "ceiling")


@dataclass(frozen=True)
class Premise:
    claim: Claim
    pointwise: frozenset[Term] = frozenset()


def replaceable(claim: Claim) -> list[Term]:
    """The names that can be quantified over. Any other stands for one thing throughout."""
    return [name for name in claim.variables if not name.random and name.sort is not Sort.SET]


def closure(claim: Claim, names: Sequence[Term], values: Values | None = None) -> Term:
    """That the claim is defined and true wherever its hypotheses are: for all of `names`, and at `values`."""
    formula = implies(hypotheses(claim), meaning(claim.goal))
    for name in reversed(names):
        formula = bind("ForAll", name, formula)
    return substitute(formula, values or {})


def assumed(claim: Claim) -> Premise:
    """A citation that may be meant almost surely.

    Random quantities are taken in separable versions, as a supremum over them needs. A closed condition that
    holds almost surely for each value then does so for all values at once.
    """
    names = {name for part in _fragile_parts(meaning(claim.goal)) for name in part.free}
    return Premise(claim, _uncountable(names, claim))


def _fragile_parts(node: Term) -> Iterator[Term]:
    if not node.varies:
        return
    # That a random term equals a constant is how a null event is written: its indicator is 0.
    if node.op in _NOT_CLOSED or (node.op == "==" and not all(side.varies for side in node.args)):
        yield node
    else:
        for part in node.args:
            yield from _fragile_parts(part)


def _uncountable(names: set[Term], claim: Claim) -> frozenset[Term]:
    return frozenset(name for name in replaceable(claim) if name in names and name.sort is not Sort.INTEGER)


def derived(claim: Claim, proof: Proof, uses: Iterable[tuple[Premise, Values]]) -> Premise:
    """Replay a proof from instances of premises, each for all values of the names that it gives none.

    No mean or supremum is taken to be finite. It raises `Refused` if the proof fails.
    """
    facts: list[Term] = []
    inherited: set[Term] = set()
    for premise, values in uses:
        for name in sorted(premise.pointwise, key=str):
            require(
                name in values and not values[name].varies,
                f"{premise.claim.goal} may hold only almost surely for each {name}, so {name} can neither be "
                "random nor range over all values; if it holds at every outcome, cite it with surely=True",
            )
            inherited |= values[name].free
        others = [name for name in replaceable(premise.claim) if name not in values]
        facts.append(closure(premise.claim, others, values))
    verify(proof, sequent(meaning(claim.goal), hypotheses(claim), *facts, *map(surely, facts)))
    # What does not vary is true at every outcome once it is true at one.
    return Premise(claim, _uncountable(inherited, claim) if meaning(claim.goal).varies else frozenset())
