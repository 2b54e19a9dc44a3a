"""Facts about the entries of a step's vectors and matrices, and about the arrays whose entries it has."""

from collections.abc import Iterable, Iterator, Sequence

from symbolic_dkl.core.syntax.logic import eq
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import NAMED, Term, bind, subterms
from symbolic_dkl.drafts.steps.facts import Hypothesis, Rule
from symbolic_dkl.drafts.steps.features import is_bound, names
from symbolic_dkl.drafts.steps.matching import Site
from symbolic_dkl.language.latex.formulas import whole_names
from symbolic_dkl.prover.engine.universals import uses_in

_MOST = 4


def entries(goal: Term, rules: Iterable[Rule]) -> Iterator[Site]:
    """The entries of the step's arrays of which general facts speak, as if it had them for all indices."""
    arrays = _arrays(goal)
    for rule in rules if arrays else ():
        open_indices = {
            name for name in (*rule.general, *rule.arbitrary) if name.sort is Sort.INTEGER and not name.random
        } - goal.free
        for use in uses_in(rule.formula):
            indices = [arg for arg in use.args if arg in open_indices]
            if indices and use.name not in names(goal) and not arrays.isdisjoint(wholes_of(use)):
                yield Site(use, tuple(bind("ForAll", index, eq(use, use)) for index in indices))
                break


def about_its_arrays(goal: Term, pool: Sequence[Hypothesis]) -> list[Hypothesis]:
    """The short facts about a vector of which the step has only entries, or the other way round."""
    own, wholes = names(goal), set[str]().union(*map(wholes_of, uses_in(goal)))
    arrays = _arrays(goal)

    def is_kin(formula: Term) -> bool:
        new = {node.name: node for node in subterms(formula) if node.op in NAMED and node.name not in own}
        kin = {
            name for name, use in new.items() if (name in wholes if use.shape else arrays & wholes_of(use))
        }
        # One more name may be that of a bound, or of a set.
        others = [name for name, use in new.items() if name not in kin and use.sort is not Sort.INTEGER]
        return bool(kin) and len(others) <= is_bound(formula)

    # The start of the step's own chain has nothing to add.
    others = (one for one in pool if one.formula.args[1:] != goal.args[:1])
    return [one for one in others if is_kin(one.formula)][:_MOST]


def wholes_of(use: Term) -> set[str]:
    """The names of the arrays whose entry it may be."""
    return {name for name, _, _ in whole_names(use.name, len(use.args)) if use.args and use.is_number}


def _arrays(goal: Term) -> set[str]:
    return {node.name for node in subterms(goal) if node.op in NAMED and node.shape}
