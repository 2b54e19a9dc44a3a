"""The candidate facts of a job as terms."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.logic import all_of, conjuncts, gt, implies, in_range, le
from symbolic_dkl.core.syntax.notation import about, ranged
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import ZERO, Term, bind, make, substitute, var, variables
from symbolic_dkl.drafts.jobs import BOUNDED, INDEPENDENT, VALUES, VARYING, Candidate, Nearness, Origin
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
    # The guards that are in force at the step.
    met: frozenset[Term] = frozenset()
    # The chain whose ends it joins.
    chain: Term | None = None
    # If it holds of every value of a function, for which its one variable stands: a call of that function.
    values_of: Term | None = None

    @property
    def closed(self) -> Term:
        guards = [one for one in self.guards if one not in self.met or not one.free.isdisjoint(self.general)]
        formula = implies(all_of(*guards), self.formula) if guards else self.formula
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
    # The constants that may change from line to line.
    varying: set[Term] = field(default_factory=set)

    def read(self, candidates: Iterable[Candidate]) -> "Facts":
        for index, candidate in enumerate(candidates):
            try:
                self.rules += _apart(self._rule(index, candidate))
            except ClaimError as error:
                self.unread[index] = str(error)
        return self

    def formula(self, latex: str) -> Reading:
        if not latex:
            raise Unreadable("it holds under a condition that is said in words")
        reading = self.notation.read(tokenize(latex), most=1)[0]
        if reading.term.sort is not Sort.FORMULA or reading.lost:
            raise Unreadable("it is no relation, or has a condition that was not read")
        self.readings.append(reading)
        return reading

    def _rule(self, index: int, candidate: Candidate) -> Rule:
        if candidate.quality[:1] == (VALUES,):
            return self._values(index, candidate)
        if candidate.quality == (BOUNDED,):
            return self._bounded(index, candidate)
        if candidate.quality == (INDEPENDENT,):
            return Rule(index, candidate, self._independent(candidate.formula))
        if candidate.quality == (VARYING,):
            self.varying.add(constant := self.notation.read(tokenize(candidate.formula))[0].term)
            return Rule(index, candidate, self._positive_constant(constant))
        if candidate.quality:
            formula, hidden = self._quality(candidate.formula, *candidate.quality), set[str]()
        else:
            reading = self.formula(candidate.formula)
            formula, hidden = reading.statement, set(reading.hidden)
        guards, met, is_fixed = list[Term](), set[Term](), False
        for guard in candidate.guards:
            try:
                parts = conjuncts(self._rule(index, guard).closed)
            except ClaimError:
                if not guard.is_met:
                    raise
                parts, is_fixed = (), True
            guards += parts
            met.update(parts if guard.is_met else ())
        free = [name for name in variables(formula) if stem(name.name) not in hidden and not is_fixed]
        general = tuple(self._among(free, candidate.every))
        arbitrary = tuple(self._among(free, candidate.arbitrary))
        rule = Rule(index, candidate, formula, tuple(guards), general, arbitrary, frozenset(met))
        with suppress(ClaimError):
            return replace(rule, chain=self.formula(candidate.chain).term) if candidate.chain else rule
        return rule

    def _values(self, index: int, candidate: Candidate) -> Rule:
        formula = self.formula(rf"\upsilon \in {candidate.quality[1]}").term
        value = [one for one in variables(formula) if one.name == "upsilon" and one.is_number]
        _, call = self.notation.function(tokenize(candidate.formula))
        if not value:
            raise Unreadable("its values are no numbers")
        return Rule(index, candidate, formula, general=tuple(value), values_of=call)

    def _bounded(self, index: int, candidate: Candidate) -> Rule:
        _, call = self.notation.function(tokenize(candidate.formula))
        value, bound = var("upsilon"), var(f"{stem(call.name)}_bound")
        formula = all_of(le(make("Abs", (value,)), bound), self._positive_constant(bound))
        return Rule(index, candidate, formula, general=(value,), values_of=call)

    def _independent(self, total: str) -> Term:
        reading = self.notation.read(tokenize(total), most=1)[0]
        if reading.term.op != "Sum" or reading.term.bound is None or not reading.term.varies:
            raise Unreadable("its members are not read as random")
        self.readings.append(reading)
        return ranged("Independent", reading.term.bound, *reading.term.args)

    def _positive_constant(self, name: Term) -> Term:
        self.readings.append(Reading(gt(name, 0), constants=frozenset({name.name})))
        return gt(name, 0)

    def _among(self, free: Sequence[Term], names: Iterable[str]) -> list[Term]:
        meant = {term.name for term in self._terms(names) if term.op == "var"}
        return [variable for variable in free if variable.name in meant]

    def _terms(self, names: Iterable[str]) -> Iterator[Term]:
        for name in names:
            with suppress(ClaimError):
                yield self.notation.read(tokenize(name))[0].term

    def _quality(self, function: str, relation: str, *constants: str) -> Term:
        variable, value = self.notation.function(tokenize(function))
        if relation == "Convex" and value.args == (variable,):
            return make(relation, (value.with_args([ZERO]),))
        values = (self.notation.read(tokenize(constant))[0].term for constant in constants)
        return about(relation, variable, value, *values)


def _apart(rule: Rule) -> list[Rule]:
    """With the variables of its quantifiers as general ones, so that it can be taken at a step's terms."""
    formula = rule.formula
    if rule.candidate.origin is Origin.COMMENT or all(part.op != "ForAll" for part in conjuncts(formula)):
        return [rule]
    if formula.bound is None:
        return [one for part in conjuncts(formula) for one in _apart(replace(rule, formula=part))]
    guards, general = (*rule.guards, *_range(formula)), (*rule.general, formula.bound)
    return _apart(
        replace(rule, formula=formula.args[0], guards=guards, general=tuple(dict.fromkeys(general)))
    )


def _range(universal: Term) -> tuple[Term, ...]:
    assert universal.bound is not None
    return conjuncts(in_range(universal, universal.bound))
