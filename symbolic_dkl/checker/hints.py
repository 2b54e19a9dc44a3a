"""A user's lemmas and case splits, which the core sees only as steps of a proof, and cited theorems."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from symbolic_dkl import library
from symbolic_dkl.checker.options import Options
from symbolic_dkl.core.kernel.rows import Row
from symbolic_dkl.core.kernel.rules import Proof
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import meaning, truth
from symbolic_dkl.core.syntax.logic import negation
from symbolic_dkl.core.syntax.terms import Term
from symbolic_dkl.counterexamples import find_fault
from symbolic_dkl.library.citations import cited_rows
from symbolic_dkl.prover.engine.context import Context, Effort, Search
from symbolic_dkl.prover.engine.proofs import Fact, cases, have
from symbolic_dkl.prover.strategy import new_search
from symbolic_dkl.verdicts.certification import certified, hypotheses, within

# The rest of the budget is for the search without hints, which a poor hint must not starve.
_GUIDED_SHARE = 0.6
_STEPS_FOR_A_THEOREM = 600
_LEMMA_SHARES = {Effort.ROUTINE: (0.1, 0.3), Effort.THOROUGH: (0.15, 0.7)}


@dataclass(frozen=True)
class Guide:
    """The hints that can be used. Each lemma is proved from the hypotheses and the lemmas before it."""

    lemmas: tuple[Fact, ...] = ()
    conditions: tuple[Term, ...] = ()
    # On the lemmas that cannot.
    notes: tuple[str, ...] = ()

    def prove(self, context: Context, goal: Term) -> Proof | None:
        if self.lemmas or self.conditions:
            guided = partial(_by_cases, self.informed(context), self.conditions, goal)
            if proof := within(context.search, int(context.search.steps * _GUIDED_SHARE), guided):
                return have(self.lemmas, proof)
        return context.prove(goal)

    def informed(self, context: Context) -> Context:
        return context.assuming(*(lemma.formula for lemma in self.lemmas))

    def each_case(self, context: Context) -> Iterator[tuple[Context, tuple[Term, ...]]]:
        """The contexts in which `prove` looks for a proof, each with the conditions that set it apart."""
        return _each_case(self.informed(context), self.conditions, ())


def guide_for(claim: Claim, options: Options, search: Search, steps: int) -> Guide:
    faults = {row: _fault_in(row) for row in cited_rows(options.cites)}
    search.cited = tuple(row for row, fault in faults.items() if not fault)
    notes = (f"the theorem {row.name} was not used, as it is {why}" for row, why in faults.items() if why)
    guide = Guide(conditions=tuple(map(truth, options.cases)), notes=tuple(notes))
    for lemma in options.lemmas:
        guide = _with_lemma(guide, replace(claim, goal=lemma), search, steps // len(options.lemmas))
    return guide


@lru_cache(maxsize=500)
def _fault_in(row: Row) -> str | None:
    """A theorem that is mistyped may prove anything."""
    if library.row_named(row.name) is row:
        return None
    search = new_search(_STEPS_FOR_A_THEOREM)
    fault = within(search, search.steps, partial(find_fault, row.claim, search, Effort.ROUTINE))
    return certified(row.claim, fault).reason if fault else None


def _with_lemma(guide: Guide, lemma: Claim, search: Search, steps: int) -> Guide:
    formula, finding = meaning(lemma.goal), "not proved"
    for effort, (for_fault, for_proof) in _LEMMA_SHARES.items():
        if fault := within(search, int(steps * for_fault), partial(find_fault, lemma, search, effort)):
            finding = certified(lemma, fault).reason
            break
        context = guide.informed(hypotheses(lemma, search, effort))
        attempt = partial(Guide(conditions=guide.conditions).prove, context, formula)
        if proof := within(search, int(steps * for_proof), attempt):
            return replace(guide, lemmas=(*guide.lemmas, Fact(formula, proof)))
    return replace(guide, notes=(*guide.notes, f"the lemma {lemma.goal} was not used, as it is {finding}"))


def _undecided(context: Context, conditions: Sequence[Term]) -> Sequence[Term]:
    """The conditions from the first one that the facts leave open."""
    while conditions and (context.quickly(conditions[0]) or context.quickly(negation(conditions[0]))):
        conditions = conditions[1:]
    return conditions


def _by_cases(context: Context, conditions: Sequence[Term], goal: Term) -> Proof | None:
    if not (conditions := _undecided(context, conditions)):
        return context.prove(goal)
    first, *rest = conditions
    if_true = _by_cases(context.assuming(first), rest, goal)
    if_false = if_true and _by_cases(context.assuming(negation(first)), rest, goal)
    return if_true and if_false and cases(first, if_true, if_false)


def _each_case(
    context: Context, conditions: Sequence[Term], assumed: tuple[Term, ...]
) -> Iterator[tuple[Context, tuple[Term, ...]]]:
    if conditions := _undecided(context, conditions):
        for case in (conditions[0], negation(conditions[0])):
            yield from _each_case(context.assuming(case), conditions[1:], (*assumed, case))
    else:
        yield context, assumed
