"""What a derivation may take from its premises, and the one place where it is accepted.

A random premise that holds almost surely for each value of a real name may still fail, at every outcome, for
some value: a uniform draw differs from each number, but not from itself. Such a name is *pointwise*. It
takes only countably many values, and none that is random.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from symbolic_dkl.core.errors import ClaimError, Refused
from symbolic_dkl.core.kernel.definition import Definition, merged, names_in
from symbolic_dkl.core.kernel.instantiation import Definitions, Instantiation
from symbolic_dkl.core.kernel.rules import Proof, sequent, verify
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import meaning
from symbolic_dkl.core.semantics.null_sets import fragile_names
from symbolic_dkl.core.semantics.premises import hypotheses
from symbolic_dkl.core.semantics.theorem import require
from symbolic_dkl.core.syntax.logic import implies, surely
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, bind, substitute, subterms

Values = Mapping[Term, Term]
_WAY_OUT = "if it holds at every outcome, cite it with surely=True"


@dataclass(frozen=True)
class Premise:
    claim: Claim
    pointwise: frozenset[Term] = frozenset()
    # The functions and random variables that something under it speaks of. It holds for any others.
    fixed: frozenset[str] = frozenset()
    definitions: frozenset[Definition] = frozenset()


@dataclass(frozen=True)
class Use:
    """A premise at `values`, for all values of its other names.

    With terms for functions or random variables, each name needs a value, and it is for all of `ranging`.
    """

    premise: Premise
    values: Values
    functions: Definitions = ()
    ranging: tuple[Term, ...] = ()

    @property
    def fact(self) -> Term:
        claim = self.premise.claim
        if not self.functions:
            return closure(
                claim, [name for name in replaceable(claim) if name not in self.values], self.values
            )
        for name, _ in self.functions:
            is_general = name.name not in self.premise.fixed and (name.args or name.random)
            require(is_general, f"{claim.goal} is about one particular {name.name}")
        require(all(name in self.values for name in replaceable(claim)), "a name has no value")
        formula = Instantiation((*self.values.items(), *self.functions)).of(closure(claim, ()))
        for name in reversed(self.ranging):
            formula = bind("ForAll", name, formula)
        return formula


def replaceable(claim: Claim) -> list[Term]:
    """The names that can be quantified over. Any other stands for one thing throughout."""
    return [name for name in claim.variables if not name.random and name.sort is not Sort.SET]


def closure(claim: Claim, names: Sequence[Term], values: Values | None = None) -> Term:
    """That the claim is defined and true wherever its hypotheses are: for all of `names`, and at `values`."""
    if any(part.op == "Lesssim" for part in (claim.goal, *claim.given)):
        raise ClaimError("a statement with Lesssim cannot be used in a proof: name its constant")
    formula = implies(hypotheses(claim), meaning(claim.goal))
    for name in reversed(names):
        formula = bind("ForAll", name, formula)
    return substitute(formula, values or {})


def defining(definition: Definition, claim: Claim) -> Premise:
    require(
        claim in definition.facts.values(), f"the definition of {definition.name} does not say {claim.goal}"
    )
    return Premise(claim, fixed=frozenset(merged([definition])), definitions=frozenset({definition}))


def assumed(claim: Claim, general: Collection[str] = (), *, sure: bool = False) -> Premise:
    """A citation, for any functions of the `general` names. Unless it is sure, it may be meant almost surely.

    Random quantities are taken in separable versions, as a supremum over them needs. A closed condition that
    holds almost surely for each value then does so for all values at once.
    """
    said, fixed = meaning(claim.goal), names_in(claim.goal, *claim.given).difference(general)
    if sure:
        return Premise(claim, fixed=fixed)
    require(
        not (general and _has_null_sets(said)),
        f"{claim.goal} may need a null set for each function: {_WAY_OUT}",
    )
    # A mean needs its argument only almost surely, but `meaning` asks for every outcome.
    inner = (fragile_names(node) for node in subterms(said) if node.op == "Surely")
    for name in sorted(set().union(*inner) - said.free, key=str):
        require(name.sort is Sort.INTEGER, f"{claim.goal} may need a null set for each {name}: {_WAY_OUT}")
    return Premise(claim, _uncountable(fragile_names(said), claim), fixed)


def _has_null_sets(said: Term) -> bool:
    return said.varies or any(node.op == "Surely" for node in subterms(said))


def _uncountable(names: set[Term], claim: Claim) -> frozenset[Term]:
    return frozenset(name for name in replaceable(claim) if name in names and name.sort is not Sort.INTEGER)


def derived(claim: Claim, proof: Proof, uses: Iterable[Use]) -> Premise:
    """Replay a proof from instances of premises.

    No mean or supremum is taken to be finite. It raises `Refused` if the proof fails.
    """
    facts: list[Term] = []
    inherited: set[Term] = set()
    fixed: set[str] = set()
    definitions: set[Definition] = set()
    for use in uses:
        premise, values = use.premise, use.values
        for name in sorted(premise.pointwise, key=str):
            require(
                name in values and not values[name].varies and values[name].free.isdisjoint(use.ranging),
                f"{premise.claim.goal} may hold only almost surely for each {name}, so {name} can neither be "
                f"random nor range over all values: {_WAY_OUT}",
            )
            inherited |= values[name].free
            fixed |= names_in(values[name])
        facts.append(use.fact)
        fixed |= premise.fixed
        definitions |= premise.definitions
    merged(definitions)
    said = meaning(claim.goal)
    claimed = sequent(said, hypotheses(claim), *facts, *map(surely, facts))
    try:
        verify(proof, replace(claimed, arbitrary=None))
    except Refused:
        # It leaves out a null set, which may be another for each value and each function.
        verify(proof, claimed)
        inherited |= set(claim.variables)
        fixed |= names_in(claim.goal, *claim.given) if _has_null_sets(said) else set()
    # What does not vary is true at every outcome once it is true at one.
    pointwise = _uncountable(inherited if said.varies else inherited & fragile_names(said), claim)
    return Premise(claim, pointwise, frozenset(fixed), frozenset(definitions))
