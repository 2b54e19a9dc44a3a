"""One reading of a step, with the hypotheses that its facts give."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

from symbolic_dkl.checker.options import VERDICT_ONLY, Options
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.syntax.terms import NAMED, Term, subterms
from symbolic_dkl.drafts.jobs import Checked, Job, Nearness, Origin
from symbolic_dkl.drafts.steps.arrays import about_its_arrays
from symbolic_dkl.drafts.steps.conditions import conditions_of, in_order, is_finite_by_fiat, positive_divisors
from symbolic_dkl.drafts.steps.dependence import hidden_dependence
from symbolic_dkl.drafts.steps.ends import about_the_ends, fixed_start
from symbolic_dkl.drafts.steps.facts import Facts, Hypothesis
from symbolic_dkl.drafts.steps.gradients import for_gradients
from symbolic_dkl.drafts.steps.instances import Instances
from symbolic_dkl.drafts.steps.numeric_bounds import is_excluded, is_overruled, strongest
from symbolic_dkl.drafts.steps.prospects import is_hopeless
from symbolic_dkl.drafts.steps.proving import Found, attempt, contradiction_in, shrunk
from symbolic_dkl.drafts.steps.selection import beside_them, in_its_own_terms, linked, selections
from symbolic_dkl.drafts.steps.spans import spans
from symbolic_dkl.drafts.steps.unfolding import at_products, functions_in, under_calculus, unfolded
from symbolic_dkl.language.latex.formulas import Assembled, Reading, assemble
from symbolic_dkl.verdicts.certification import certified
from symbolic_dkl.verdicts.result import Result
from symbolic_dkl.verdicts.steps import Opaque

# Where facts contradict each other, the one whose origin comes first here is given up.
_TRUST = (Origin.IMPLIED, Origin.DERIVED, Origin.LEMMA, Origin.ASSUMED, Origin.DEFINED, Origin.COMMENT)
_MAX_CONTRADICTIONS = 3


@dataclass(frozen=True)
class Question:
    """A claim, and where each of its hypotheses comes from."""

    assembled: Assembled
    hypotheses: tuple[Hypothesis, ...]
    options: Options

    def source(self, given: Term) -> Hypothesis:
        """What notation implies comes last, and from the step itself."""
        at = self.assembled.claim.given.index(given)
        return self.hypotheses[at] if at < len(self.hypotheses) else Hypothesis(given)

    def sources(self, claim: Claim) -> list[Hypothesis]:
        """Of a claim with some of its hypotheses, without those that notation implies."""
        return [one for one in map(self.source, claim.given) if one in self.hypotheses]

    def doubtful_first(self, given: Sequence[Term]) -> list[Term]:
        def trust(one: Term) -> tuple[int, ...]:
            source = self.source(one)
            return source.index is None, _TRUST.index(source.origin), -source.nearness, -one.size

        return sorted(given, key=trust)


@dataclass
class Inquiry:
    job: Job
    reading: Reading
    facts: Facts
    # The facts that were given up, since they contradict others.
    dropped: set[Hypothesis] = field(default_factory=set)

    def __post_init__(self) -> None:
        functions, self._written_out = functions_in(self.facts.rules), set[str]()
        if not self.job.has_context:
            hidden = under_calculus(self.reading.term)
            if functions.keys().isdisjoint(hidden):
                functions = {name: functions[name] for name in at_products(self.reading.term, functions)}
        self._functions = functions
        self.goal = unfolded(self.reading.term, functions, self._written_out)
        self.own = [Hypothesis(one) for one in self.reading.given]
        rounds = (binder for site in spans(self.goal, self.facts.rules) for binder in site.binders)
        conditions = (
            []
            if self.job.has_context
            else [*conditions_of(self.goal), *chain.from_iterable(map(in_order, rounds))]
        )
        self._signs = [*map(Hypothesis, positive_divisors(conditions, self.goal))]
        self.conditions = [*self._signs, *map(Hypothesis, conditions)]
        self._taken = set(self.conditions)
        rules = [
            replace(
                rule,
                formula=unfolded(
                    rule.formula,
                    functions,
                    self._written_out if rule.candidate.origin is Origin.COMMENT else set(),
                ),
            )
            for rule in for_gradients(self.facts.rules, self.goal)
            if rule not in functions.values()
        ]
        if not self.job.has_context and is_finite_by_fiat(self.goal):
            raise ClaimError("it says that a quantity is finite, and every reading takes that for granted")
        if obstacle := hidden_dependence(self.goal, rules):
            raise ClaimError(obstacle)
        own = [one.formula for one in (*self.own, *self.conditions)]
        self.instances = Instances(self.goal, rules, own, assumes_ranges=not self.job.has_context)

    def written_out(self, formula: Term) -> Term:
        """With the definitions in it that the step's own goal has."""
        return unfolded(formula, self._functions, set())

    @cached_property
    def pool(self) -> list[Hypothesis]:
        found = self.instances.hypotheses()
        # A definition is as much a part of the step as if it were written out.
        definitions = (
            one.formula for one in found if one.origin is Origin.DEFINED and not self.job.has_context
        )
        divisors = positive_divisors([*chain.from_iterable(map(conditions_of, definitions))], self.goal)
        self._taken.update(more := [*map(Hypothesis, dict.fromkeys(divisors))])
        customary = (*(one for one in found if one.origin is Origin.IMPLIED), *more, *self._signs)
        self.dropped.update(one for one in customary if is_overruled(one.formula, found))
        return [one for one in (*found, *more) if one not in self.dropped]

    @cached_property
    def stated(self) -> list[Hypothesis]:
        """All that is assumed or defined of its names. A witness must meet these."""
        assumed = [
            one for one in self.pool if one.origin is not Origin.DERIVED or one.nearness is Nearness.REASON
        ]
        own = [one for one in assumed if one.origin is Origin.COMMENT and one.nearness is Nearness.REASON]
        related = linked(
            [self.goal, *(one.formula for one in (*self.own, *own))],
            [one for one in assumed if one not in own],
        )
        return [*related, *self.own, *own]

    def question(
        self, hypotheses: Sequence[Hypothesis], lemmas: Sequence[Term] = (), goal: Term | None = None
    ) -> Question:
        """Without those that are of another shape than the step's own terms."""
        goal = goal or self.goal
        distinct = list({one.formula: one for one in reversed(hypotheses)}.values())[::-1]
        stated, cases = (
            [self.facts.formula(one).term for one in some] for some in (self.job.lemmas, self.job.cases)
        )
        with suppress(ClaimError):
            return self._question(goal, distinct, [*lemmas, *stated], cases)
        kept: list[Hypothesis] = []
        for one in distinct:
            with suppress(ClaimError):
                self._question(goal, [*kept, one])
                kept.append(one)
        return self._question(goal, kept)

    def _question(
        self,
        goal: Term,
        hypotheses: Sequence[Hypothesis],
        lemmas: Sequence[Term] = (),
        cases: Sequence[Term] = (),
    ) -> Question:
        formulas = [*(one.formula for one in hypotheses), *lemmas, *cases]
        assembled = assemble(goal, formulas, [self.reading, *self.facts.readings])
        given, start = assembled.claim.given, len(hypotheses)
        said = given[start : len(formulas)]
        claim = replace(assembled.claim, given=given[:start] + given[len(formulas) :])
        options = replace(VERDICT_ONLY, lemmas=said[: len(lemmas)], cases=said[len(lemmas) :])
        return Question(replace(assembled, claim=claim), tuple(hypotheses), options)

    def selections(self) -> Sequence[list[Hypothesis]]:
        return self._selections

    @cached_property
    def _selections(self) -> list[list[Hypothesis]]:
        return [*map(self.completed, selections(self.goal, self.pool, has_premise=bool(self.own)))]

    @cached_property
    def closest(self) -> list[Hypothesis]:
        return self.completed(in_its_own_terms(self.goal, self.pool))

    def completed(self, chosen: Sequence[Hypothesis]) -> list[Hypothesis]:
        commented = [one for one in self.stated if one.origin is Origin.COMMENT]
        # Bounds come first, so that a condition that the draft states is shown with its line.
        ends = about_the_ends(self.goal, chosen, self.pool)
        start = [] if self.job.has_context else [*map(Hypothesis, fixed_start(self.goal, chosen))]
        self._taken.update(start)
        conditions = (one for one in self.conditions if one not in self.dropped)
        return strongest([*commented, *self.own, *chosen, *ends, *self._kin, *conditions, *start])

    @cached_property
    def _kin(self) -> list[Hypothesis]:
        return about_its_arrays(self.goal, self.pool)

    def prove(
        self,
        hypotheses: Sequence[Hypothesis],
        steps: int,
        lemmas: Sequence[Term] = (),
        *,
        at_length: bool = False,
    ) -> tuple[Checked | None, int]:
        """A proof from facts that do not contradict each other, and the steps that the search took."""
        spent = 0
        has_comments = self.job.has_context or any(one.origin is Origin.COMMENT for one in hypotheses)
        if not has_comments and is_hopeless(self.goal, (one.formula for one in hypotheses)):
            return None, spent
        for _ in range(_MAX_CONTRADICTIONS):
            question = self.question([one for one in hypotheses if one not in self.dropped], lemmas)
            found, cost = attempt(question.assembled.claim, steps, question.options, at_length=at_length)
            spent += cost
            if found and found.certificate.verdict == "proved":
                found = shrunk(found, question.doubtful_first(found.claim.given), question.options)
                found = contradiction_in(found.claim, found.cost) or found
                taken = (one for one in found.claim.given if question.source(one).index is None)
                if any(is_excluded(one, self.pool) for one in taken):
                    break
            if found and found.certificate.verdict == "proved" and self._leans_on_a_conflict(question, found):
                continue
            if found and found.certificate.verdict == "vacuous":
                found = shrunk(found, question.doubtful_first(found.claim.given))
            if found and (found.certificate.verdict == "proved" or self._is_the_authors(question, found)):
                return self.checked(question, certified(found.claim, found.certificate)), spent
            if not (found and self._give_up_one(question, found)):
                break
        return None, spent

    def _leans_on_a_conflict(self, question: Question, found: Found) -> bool:
        """Whether a line or a usual sign in a proof contradicts what is known, as lines of two cases do."""
        used = question.sources(found.claim)
        defined = {
            one.formula.args[0] for one in self.pool if one.origin is Origin.DEFINED and one.formula.args
        }
        customary = (one for one in used if one.origin is Origin.IMPLIED or one in self._signs)
        doubtful = {one for one in customary if defined.intersection(one.formula.args)}
        doubtful |= {one for one in used if one.origin is Origin.DERIVED}
        if self.job.has_context or not doubtful:
            return False
        # A proof may give a name a value of its own, without a word that says so.
        given_here = {
            one.formula.args[0] for one in used if one.origin is Origin.DERIVED and one.formula.op == "=="
        }
        far = (one for one in used if one.origin is Origin.DEFINED and one.nearness is Nearness.FAR)
        if shadowed := {one for one in far if one.formula.op == "==" and one.formula.args[0] in given_here}:
            self.dropped |= shadowed
            return True
        beside = [one for one in beside_them(used, self.pool) if one not in self.dropped]
        wider = self.question([*used, *beside])
        if not beside or not (absurd := contradiction_in(wider.assembled.claim)):
            return False
        absurd = shrunk(absurd, wider.doubtful_first(absurd.claim.given)[::-1])
        conflict = doubtful.intersection(map(wider.source, absurd.claim.given))
        self.dropped |= conflict
        return bool(conflict)

    def _is_the_authors(self, question: Question, absurd: Found) -> bool:
        """Whether comments contradict each other or a definition, which no prose can mend."""
        origins = {question.source(one).origin for one in absurd.claim.given}
        return (
            self.job.role == "step"
            and Origin.COMMENT in origins
            and origins <= {Origin.COMMENT, Origin.DEFINED}
        )

    def _give_up_one(self, question: Question, absurd: Found) -> bool:
        sources = [question.source(one) for one in question.doubtful_first(absurd.claim.given)]
        if not sources or sources[0].index is None or sources[0].origin is Origin.COMMENT:
            return False
        # Either of two that the text gives may be the wrong one.
        self.dropped.update(
            one
            for one in sources
            if one.index is not None and _TRUST.index(one.origin) == _TRUST.index(sources[0].origin)
        )
        return True

    def checked(self, question: Question, result: Result) -> Checked:
        claim, assembled = result.statement or question.assembled.claim, question.assembled
        names = {
            node.name
            for formula in (claim.goal, *claim.given)
            for node in subterms(formula)
            if node.op in NAMED
        }
        sources = [question.source(one) for one in claim.given]
        taken = [str(one) for one, source in zip(claim.given, sources, strict=True) if source in self._taken]
        notes = [
            *self.reading.choices,
            *(f"{name} is read as a number here, though not elsewhere" for name in self.reading.demoted),
            *([f"the step is taken to be defined: {', '.join(taken)}"] if taken and result else []),
        ]
        result = replace(
            result,
            notes=(*result.notes, *notes),
            opaque=tuple(Opaque(latex, name) for name, latex in assembled.opaque.items() if name in names),
        )
        rules = (self._functions[name] for name in sorted(self._written_out))
        remarks = tuple((f"`{rule.candidate.formula}` is written out, by", rule.index) for rule in rules)
        return Checked(result, tuple(source.index for source in sources), remarks)
