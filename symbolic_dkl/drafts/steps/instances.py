"""From general facts to hypotheses about a step's own terms."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.meaning import settled
from symbolic_dkl.core.syntax.logic import MIRRORED, all_of, conjuncts, implies, in_range
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES, RELATIONS, Sort
from symbolic_dkl.core.syntax.terms import FALSE, TRUE, Term, bind, canonical, make, renamed, subterms
from symbolic_dkl.drafts.jobs import Origin
from symbolic_dkl.drafts.steps.arrays import entries
from symbolic_dkl.drafts.steps.conditions import (
    conditions_of,
    has_a_range,
    is_shown,
    nothing_known,
    throughout,
)
from symbolic_dkl.drafts.steps.facts import Hypothesis, Rule
from symbolic_dkl.drafts.steps.features import features, is_bound, shifts, unknowns
from symbolic_dkl.drafts.steps.matching import Match, Site, instance, matches, sites
from symbolic_dkl.drafts.steps.samples import at_samples
from symbolic_dkl.drafts.steps.spans import spans
from symbolic_dkl.language.latex.formulas import stem
from symbolic_dkl.prover.engine.indices import tidy_term

_COUNTERS = {*"abdhijklmnrst", "ell", "tau"}
_MAX_INSTANCES = 4
_MEMBERSHIPS = ("In", "Member")
_EXISTING = (Origin.DERIVED, Origin.LEMMA)


@dataclass
class Instances:
    goal: Term
    rules: Sequence[Rule]
    # What the step says of itself, such as its side conditions.
    own: Sequence[Term]
    # Whether an index may be taken to lie in the range for which a fact is stated.
    assumes_ranges: bool
    # The fact that says the very same as the step, if one does.
    restated: int | None = None

    def __post_init__(self) -> None:
        plain = (rule.formula for rule in self.rules if rule.met.issuperset(rule.guards) and not rule.general)
        bounds = [
            part for formula in plain for part in conjuncts(formula) if is_bound(part) or part.size < 16
        ]
        self._known = nothing_known().assuming(*bounds, *self.own)
        self._shown: dict[tuple[Term, ...], bool] = {}
        self._averages = any(node.op in OVER_OUTCOMES for node in subterms(self.goal))

    def hypotheses(self) -> list[Hypothesis]:
        """Instances at the step's terms, and then at the terms that those bring in."""
        found: dict[Term, Hypothesis] = {}
        implicit = [*spans(self.goal, self.rules), *entries(self.goal, self.rules)]
        implicit += (Site(fact, ()) for fact in self._known.facts if fact.op in _MEMBERSHIPS)
        among, self._free = [*sites([self.goal]), *implicit], self.goal.free
        self._met = features(self.goal)
        for _ in range(2):
            equations = [one.formula for one in found.values() if one.origin is not Origin.LEMMA]
            for rule in self.rules:
                for one in (*self._of(rule, among), *self._at_samples(rule, among, equations)):
                    found.setdefault(canonical(one.formula), one)
            linked = (
                one.formula
                for one in found.values()
                if not unknowns(one.formula).isdisjoint(unknowns(self.goal))
            )
            brought = [formula for formula in linked if not is_bound(formula)]
            definitions = (one.formula for one in found.values() if one.origin is Origin.DEFINED)
            self._met = self._met.union(*(features(one) for one in definitions if one in brought))
            among, self._free = (
                [*sites([self.goal, *brought]), *implicit],
                self.goal.free.union(*(one.free for one in brought)),
            )
        return list(found.values())

    def _of(self, rule: Rule, among: Sequence[Site]) -> Iterator[Hypothesis]:
        candidate = rule.candidate
        if candidate.by_chance and _depends_on_the_outcome(rule.formula) and self._averages:
            return
        source = Hypothesis(TRUE, rule.index, candidate.origin, candidate.nearness)
        if candidate.origin is Origin.COMMENT:
            yield replace(source, formula=rule.closed)
            return
        rule = replace(rule, formula=_as_called(rule.formula, among)) if candidate.quality else rule
        made: list[tuple[Term, list[Term]]] = []
        # As it stands, a general fact is about its own variables, which the step may not have.
        is_beside = self.assumes_ranges and not self._free.issuperset((*rule.general, *rule.arbitrary))
        found = _matches(rule, among)
        for match in found if is_beside and (found or rule.general) else [*found, Match({})]:
            with suppress(ClaimError):
                made += self._at(rule, match)
        # A fact that fits as it stands is not also wanted one step earlier.
        unshifted = [one for one in made if shifts(one[0]) <= shifts(rule.formula) | shifts(self.goal)]
        made = unshifted if unshifted and candidate.origin is not Origin.DEFINED else made
        made.sort(key=lambda one: self._novelty(one[0]))
        as_stated = [
            one
            for one in made
            if one[0].free <= rule.formula.free and not one[0].binders > rule.formula.binders
        ]
        most = _MAX_INSTANCES * len(conjuncts(rule.formula))
        for formula, ranges in [*made[:most], *as_stated[:1]]:
            is_repeated = _has_the_same_sides(formula, self.goal) and formula.free <= rule.formula.free
            if is_repeated and candidate.origin in _EXISTING and not candidate.is_cited:
                # To join the ends of a chain is a step of its own.
                self.restated = None if rule.chain else rule.index
                yield from [replace(source, formula=rule.chain)] if rule.chain else []
                continue
            known = _measurable(formula) if candidate.origin is Origin.ASSUMED else ()
            yield from (replace(source, formula=one) for one in (*ranges, formula, *known))

    def _novelty(self, formula: Term) -> tuple[int, int]:
        """Least if it has the step's terms, and none that neither the step nor its definitions have."""
        own = features(formula)
        return len(own - self._met) - 2 * len(own & features(self.goal)), formula.size

    def _at_samples(
        self, rule: Rule, among: Sequence[Site], equations: Sequence[Term]
    ) -> Iterator[Hypothesis]:
        source = Hypothesis(TRUE, rule.index, rule.candidate.origin, rule.candidate.nearness)
        is_assumed = self.assumes_ranges and source.origin is Origin.ASSUMED and equations
        for opened, match in at_samples(rule, among, equations) if is_assumed else ():
            with suppress(ClaimError):
                for formula, ranges in self._at(opened, match):
                    yield from (replace(source, formula=one) for one in (*ranges, formula))

    def _is_shown(self, guard: Term, inside: Sequence[Term]) -> bool:
        if (key := (guard, *inside)) not in self._shown:
            context = self._known.assuming(*inside)
            self._shown[key] = context.knows(guard) or is_shown(context, guard)
        return self._shown[key]

    def _at(self, rule: Rule, match: Match) -> Iterator[tuple[Term, list[Term]]]:
        """Each part of the fact at these values, with the ranges that are assumed for it."""
        binders = _needed(match)
        if _changes_a_label(rule, match.values, {binder.bound for binder in binders}):
            return
        if any(binder.bound in rule.formula.free.difference(match.values) for binder in binders):
            return
        inside = [in_range(binder, binder.bound) for binder in binders if binder.bound]
        guards, ranges = list[Term](), list[Term]()
        for stated in rule.guards:
            guard = settled(tidy_term(instance(stated, match.values)))
            if guard is FALSE:
                return
            is_unchanged = all(match.values.get(one, one) is one for one in stated.free)
            if stated in rule.met and is_unchanged and all(one.bound not in stated.free for one in binders):
                continue
            if guard is TRUE or self._is_shown(guard, inside):
                continue
            is_assumed = (
                self.assumes_ranges
                and _is_a_range(stated, rule, match)
                and not any(binder.bound in guard.free for binder in binders)
            )
            (ranges if is_assumed else guards).append(guard)
        for part in conjuncts(tidy_term(instance(rule.formula, match.values))):
            if part in guards:
                continue
            formula = implies(all_of(*guards), part) if guards else part
            for binder in reversed(binders):
                formula = _throughout(binder, formula, part)
            if unknowns(part) and (part.op not in RELATIONS or part.args[0] is not part.args[1]):
                yield formula, ranges


def _matches(rule: Rule, among: Sequence[Site]) -> list[Match]:
    if (own := rule.values_of) is not None:
        calls = (site for site in among if site.term.op == "apply" and _is_a_call_of(own, site.term))
        return [
            Match({rule.general[0]: call}, binders) for call, binders in calls if call.fits(rule.general[0])
        ]
    free = (*rule.general, *rule.arbitrary)
    first = next(iter(conjuncts(rule.formula)), rule.formula)
    if rule.candidate.quality and first.bound is not None:
        uses = matches(first.args[:1], (*free, first.bound), among) if first.free & set(free) else []
        return [
            Match({name: one.values[name] for name in free if name in one.values}, one.binders)
            for one in uses
        ]
    if rule.candidate.origin is Origin.DEFINED and first.op == "==" and first.args[0].free & set(free):
        patterns = [first.args[0]]
    else:
        patterns = [
            node for node in subterms(rule.formula, under_binders=False) if node.op in ("index", "apply")
        ]
        sides = (side for part in conjuncts(rule.formula) if part.op in RELATIONS for side in part.args)
        patterns += [side for side in sides if side.args and rule.general]
        # A point of a set that nothing else fixes may be any that is known to lie there.
        called = {name for node in patterns if node.op == "apply" for name in node.free}
        patterns += [one for one in rule.guards if one.op in _MEMBERSHIPS and one.args[0] not in called]
    found = matches([one for one in patterns if not one.free.isdisjoint(free)], free, among)
    only_bound = set(rule.arbitrary).difference(rule.general)
    # `a` cannot change while `a_t` stays, nor is the length of a sum one of its terms.
    parts = [*subterms(rule.formula)]
    families = {stem(node.name) for node in parts if node.op in ("index", "apply")}
    lengths = {end for node in parts if node.bound for end in node.args[1:]}

    def is_allowed(match: Match) -> bool:
        bound = {binder.bound for binder in match.binders}
        for name, value in match.values.items():
            if value is name:
                continue
            is_renamed = value.op == "var" and stem(value.name) == stem(name.name)
            if stem(name.name) in families and name.sort is not Sort.INTEGER and not is_renamed:
                return False
            is_counted = name.sort is Sort.INTEGER and name not in lengths
            if name in only_bound and (bound.isdisjoint(value.free) or not (is_counted or is_renamed)):
                return False
        return True

    return [*filter(is_allowed, found)]


def _is_a_call_of(function: Term, call: Term) -> bool:
    """What is said of the maps `b_t` is not said of a number `b_P`."""
    return stem(call.name) == stem(function.name) and len(call.args) >= len(function.args)


def _as_called(quality: Term, among: Sequence[Site]) -> Term:
    """Words do not say what a function takes, so its calls do."""
    value = quality.args[0]
    if quality.bound is None or value.args[-1:] != (quality.bound,):
        return quality
    calls = (
        call
        for call, _ in among
        if (call.op, call.name, len(call.args)) == (value.op, value.name, len(value.args))
    )
    if (point := next((call.args[-1] for call in calls if call.args[-1].shape), None)) is None:
        return quality
    variable = renamed(point, quality.bound.name)
    with suppress(ClaimError):
        return bind(quality.op, variable, value.with_args((*value.args[:-1], variable)), *quality.args[1:])
    return quality


def _changes_a_label(rule: Rule, values: Mapping[Term, Term], bound: Collection[Term | None]) -> bool:
    r"""What is said of `\delta_\mu` may hold for `\delta_{\mu'}`, but `\delta_x` is another quantity."""
    head = rule.formula.args[0] if rule.formula.op in RELATIONS else TRUE
    if not head.name.endswith("#_") or len(head.args) != 1:
        return False
    label, value = head.args[0], values.get(head.args[0], TRUE)
    letters = {stem(one.name).partition("_")[0].lower() for one in (label, value)}
    return value.op == "var" and value not in bound and len(letters) > 1 and not letters <= _COUNTERS


def _needed(match: Match) -> list[Term]:
    """The binders whose variables the values have, or the ranges of those."""
    free = {name for value in match.values.values() for name in value.free}
    found: list[Term] = []
    for binder in reversed(match.binders):
        if binder.bound in free:
            found.insert(0, binder)
            free = (free - {binder.bound}).union(*(end.free for end in binder.args[1:]))
    return found


def _throughout(binder: Term, formula: Term, core: Term) -> Term:
    """Over all numbers a fact holds only where it is defined. Otherwise nothing could meet it."""
    conditions = (
        [] if has_a_range(binder) else [one for one in conditions_of(core) if binder.bound in one.free]
    )
    return throughout(binder, implies(all_of(*conditions), formula) if conditions else formula)


def _is_a_range(guard: Term, rule: Rule, match: Match) -> bool:
    r"""Whether it only says where an index or a point lies, as `t \ge 1`, `t \le T` and `x \in X` do."""
    names = [name for name in guard.free if name in (*rule.general, *rule.arbitrary)]
    if len(names) != 1 or rule.candidate.origin is Origin.LEMMA:
        return False
    value = match.values.get(name := names[0], name)
    member = guard.args[0] if guard.op == "==" and stem(guard.args[0].name) == "member" else guard
    if member.op in (*_MEMBERSHIPS, "apply"):
        return member.args[0] is name and stem(value.name) == stem(name.name)
    if (
        guard.op not in ("<=", ">=")
        or name.sort is not Sort.INTEGER
        or name not in guard.args
        or value.op != "var"
    ):
        return False
    end, sign = (guard.args[1], guard.op) if guard.args[0] is name else (guard.args[0], MIRRORED[guard.op])
    return (
        end.value in (0, 1)
        if sign == ">="
        else end.value is None and end.size <= 4 and rule.candidate.origin is not Origin.DERIVED
    )


def _measurable(formula: Term) -> Iterator[Term]:
    """Who assumes that `E[g_t | F_t]` is `f(x_t)` takes `x_t` to be known at that time."""
    if formula.op == "ForAll":
        yield from (throughout(formula, one) for one in _measurable(formula.args[0]))
    elif formula.op == "==":
        for mean, value in (formula.args, formula.args[::-1]):
            if mean.op == "conditional_mean" and not any(
                node.op in OVER_OUTCOMES for node in subterms(value)
            ):
                names = (node for node in subterms(value, under_binders=False) if node.random)
                yield from (make("Known", (name, mean.args[1])) for name in names)


def _depends_on_the_outcome(node: Term) -> bool:
    """A relation between conditional means is not one that holds on an event only."""
    return (
        node.varies
        and node.op not in OVER_OUTCOMES
        and (node.random or any(map(_depends_on_the_outcome, node.args)))
    )


def _has_the_same_sides(fact: Term, goal: Term) -> bool:
    """A line that was wrong once is not right for being repeated."""
    if fact.op in RELATIONS and goal.op in RELATIONS:
        return {*map(canonical, fact.args)} == {*map(canonical, goal.args)}
    return canonical(fact) is canonical(goal)
