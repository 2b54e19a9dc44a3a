"""The candidate facts of a job as terms."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.logic import all_of, conjuncts, implies, in_range
from symbolic_dkl.core.syntax.notation import about
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import Term, bind, substitute, var, variables
from symbolic_dkl.drafts.jobs import Candidate, Nearness, Origin
from symbolic_dkl.language.latex.errors import Unreadable
from symbolic_dkl.language.latex.formulas import Notation, Reading, stem
from symbolic_dkl.language.latex.tokens import tokenize


@dataclass(frozen=True)
class Rule:
    """A fact that holds, where its guards do, for all values of some of its variables."""

    # Its number among the job's facts.
    index: int
    candidate: Candidate
    formula: Term
    guards: tuple[Term, ...] = ()
    general: tuple[Term, ...] = ()
    # Those that only a bound variable may stand for.
    arbitrary: tuple[Term, ...] = ()

    @property
    def closed(self) -> Term:
        formula = implies(all_of(*self.guards), self.formula) if self.guards else self.formula
        for variable in reversed(self.general):
            fixed = var(variable.name, variable.sort, variable.shape)
            formula = bind("ForAll", fixed, substitute(formula, {variable: fixed}))
        return formula


@dataclass(frozen=True)
class Hypothesis:
    formula: Term
    # The job's fact that it comes from. None if the step itself gives it.
    index: int | None = None
    origin: Origin = Origin.ASSUMED
    nearness: Nearness = Nearness.REASON


@dataclass
class Facts:
    notation: Notation
    rules: list[Rule] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)
    # For each fact that was not read, why.
    unread: dict[int, str] = field(default_factory=dict)

    def read(self, candidates: Iterable[Candidate]) -> "Facts":
        for index, candidate in enumerate(candidates):
            try:
                self.rules.append(self._rule(index, candidate))
            except ClaimError as error:
                self.unread[index] = str(error)
        return self

    def formula(self, latex: str) -> Reading:
        if not latex:
            raise Unreadable("it holds under a condition that is said in words")
        reading = self.notation.read(tokenize(latex))[0]
        if reading.term.sort is not Sort.FORMULA or reading.lost:
            raise Unreadable("it is no relation, or has a condition that was not read")
        self.readings.append(reading)
        return reading

    def _rule(self, index: int, candidate: Candidate) -> Rule:
        if candidate.quality:
            formula, hidden = self._quality(candidate.formula, *candidate.quality), set[str]()
        else:
            reading = self.formula(candidate.formula)
            formula, hidden = reading.statement, set(reading.hidden)
        guards = [part for guard in candidate.guards for part in conjuncts(self._rule(index, guard).closed)]
        quantified: list[Term] = []
        while formula.op == "ForAll" and formula.bound is not None and candidate.origin is not Origin.COMMENT:
            quantified.append(formula.bound)
            guards += _range(formula)
            formula = formula.args[0]
        free = [name for name in variables(formula, *guards) if stem(name.name) not in hidden]
        general = free if candidate.origin is Origin.LEMMA else self._among(free, candidate.every)
        arbitrary = self._among(free, candidate.arbitrary)
        return Rule(
            index,
            candidate,
            formula,
            tuple(guards),
            tuple(dict.fromkeys((*quantified, *general))),
            tuple(arbitrary),
        )

    def _among(self, free: Sequence[Term], names: Iterable[str]) -> list[Term]:
        meant = {term.name for term in self._terms(names) if term.op == "var"}
        return [variable for variable in free if variable.name in meant]

    def _terms(self, names: Iterable[str]) -> Iterator[Term]:
        for name in names:
            with suppress(ClaimError):
                yield self.notation.read(tokenize(name))[0].term

    def _quality(self, function: str, relation: str, *constants: str) -> Term:
        variable, value = self.notation.function(tokenize(function))
        values = (self.notation.read(tokenize(constant))[0].term for constant in constants)
        return about(relation, variable, value, *values)


def _range(universal: Term) -> tuple[Term, ...]:
    assert universal.bound is not None
    return conjuncts(in_range(universal, universal.bound))
