"""Whether an open step is suspect. A failure alone is usually a missing fact, so there must be more."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from itertools import islice, permutations
from operator import xor

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.syntax.sorts import OVER_OUTCOMES
from symbolic_dkl.core.syntax.terms import NAMED, Term, subterms
from symbolic_dkl.drafts.jobs import Change, Checked, Evidence, Job, Nearness, Sign
from symbolic_dkl.drafts.steps.facts import Facts
from symbolic_dkl.drafts.steps.features import name_of, names, unknowns
from symbolic_dkl.drafts.steps.search import likely_proof, proof_at_length
from symbolic_dkl.drafts.steps.task import inquiries_into, maybe_special, read
from symbolic_dkl.drafts.suspects.case import Case
from symbolic_dkl.drafts.suspects.mends import MISSPELLINGS, PLAIN_KINDS, Mends, Variant
from symbolic_dkl.drafts.suspects.variants import texts_of
from symbolic_dkl.drafts.suspects.witnesses import Failure, Failures
from symbolic_dkl.language.latex.formulas import letters_of, stem
from symbolic_dkl.language.latex.tokens import tokenize
from symbolic_dkl.numerics.batches import TIE
from symbolic_dkl.prover.engine.shapes import summands

# How many edits are tried in the trials: at most, where a quantity is loose, and times the step's size.
_EDITS, _FEW_EDITS, _NODES = 200, 120, 12_000
# The steps of the prover for each of those that pass. The first is nearly always the one.
_PROOF_STEPS, _BRIEF_STEPS = (2000, 900, 900), 900
# The search for edits ends once so many only weaken an inequality.
_MOST_WEAKER = 8
# An inequality is sharp if it often comes this close to an equality.
_SHARP = 0.002
# A shorter inequality may be sharp by chance, or meant to be absurd.
_LEAST_SHARP_NODES = 20
# In tokens. With a longer piece of a fact, any inequality can be made sharp.
_MOST_GROWTH = 6
_SLIGHT = (*PLAIN_KINDS, "index", "reciprocal")
Hint = tuple[Sign, Change | None]


def suspicions(own: Case, *others: Case) -> Iterator[Checked]:
    """Answers for a step that has no proof, each with better evidence than the last."""
    told = None
    with suppress(ClaimError):
        failures = Failures(own)
        for sign, change in _hints(own):
            if own.may_hold or any(case.seems_to_hold for case in others) or own.holds_where_a_term_vanishes:
                return
            is_strong = sign == "proved" or (sign == "trials" and own.goal.op == "==")
            if failure := failures.first(within_bounds=is_strong and own.fails_on_its_facts):
                yield _suspect(failure, told := (sign, change))
        if told and (failure := failures.fullest()):
            yield _suspect(failure, told)


def _suspect(failure: Failure, hint: Hint) -> Checked:
    (checked, witness), (sign, change) = failure, hint
    return checked._replace(evidence=Evidence(sign, witness, change))


def _cases(job: Job, facts: Facts) -> list[Case]:
    return [*map(Case, inquiries_into(job, read(job, facts.notation), facts))]


def _hints(own: Case) -> Iterator[Hint]:
    job = own.inquiry.job
    is_denied = any(one.formula.op == "not" and one.formula.args[0] is own.goal for one in own.inquiry.pool)
    # A line that is only recalled is judged where it first stands.
    if is_denied or own.inquiry.instances.restated is not None or _is_an_assignment(own.goal):
        return
    if job.is_doubted:
        # Words may say that an inequality holds only in the limit, or that it is absurd.
        if own.goal.op == "==":
            yield from (hint for hint in _by_an_edit(own) if hint[0] == "proved")
        elif own.fails_plainly:
            sharp = (one for one in _natural_mends(own, of_the_left=False) if _is_sharp(one, own))
            yield from (("trials", one.change) for one in islice(sharp, 1))
        return
    if job.against_its_chain:
        yield "chain", None
    hint = None
    for hint in _by_an_edit(own):
        yield hint
    if hint is None and _is_no_identity(own):
        yield "identity", None
    elif hint is None:
        yield from _by_the_next_step(own)


def _is_an_assignment(goal: Term) -> bool:
    """Such as `w = w - g` in an algorithm."""
    return goal.op == "==" and goal.args[0].op in NAMED and goal.args[0] in summands(goal.args[1])[:1]


def _by_an_edit(case: Case) -> Iterator[Hint]:
    is_told = False
    mends = _natural_mends(case, of_the_left=not case.inquiry.job.continues)
    for steps, variant in zip(_PROOF_STEPS, mends, strict=False):
        if not is_told and _needs_no_proof(variant, case):
            is_told = True
            yield "trials", variant.change
        if _is_proved(variant, case, steps):
            yield "proved", variant.change
            return


def _by_the_next_step(own: Case) -> Iterator[Hint]:
    """A slip in the middle of a chain spoils two steps, and the second may be the easier."""
    job = own.inquiry.job
    if not job.following or own.may_hold or (own.margins and not own.meets_its_facts):
        return
    if _has_a_loose_piece(own):
        return
    # An edit can always ease one inequality at the cost of the other.
    must_mend_both = job.following[0] != "="
    if must_mend_both and (own.loose or not own.margins):
        return
    following = replace(job, left=job.right, sign=job.following[0], right=job.following[1])
    with suppress(ClaimError):
        first, *others = _cases(following, own.inquiry.facts)
        if first.loose:
            return
        mends = _natural_mends(first, of_the_left=True, of_the_right=False)
        for steps, variant in zip(_PROOF_STEPS, mends, strict=False):
            if first.may_hold or any(case.seems_to_hold for case in others):
                return
            change = _moved(variant.change, following, job)
            if must_mend_both and not any(Mends(own).among([change])):
                continue
            if _needs_no_proof(variant, first) or _is_proved(variant, first, steps):
                yield "next", change
                return


def _has_a_loose_piece(case: Case) -> bool:
    """Notation that was not read, on one side only, makes a step fail whatever the other side is."""
    pieces = {name for name, latex in case.inquiry.reading.opaque.items() if not latex.isalpha()}
    sides = [names(side) for side in case.goal.args]
    return any(
        not all(name in side for side in sides) for name in pieces.intersection(map(name_of, case.loose))
    )


def _natural_mends(case: Case, *, of_the_left: bool, of_the_right: bool = True) -> Iterator[Variant]:
    """First those that give nothing away, as an author's own step seldom does."""
    if not case.may_be_misspelt or not case.margins or case.may_hold:
        return
    kinds = _kinds_worth_trying(case)
    mends = Mends(case)
    changes = mends.variants.changes(of_the_left=of_the_left, of_the_right=of_the_right, kinds=kinds)
    weaker = list[Variant]()
    for variant in mends.among(changes[: min(_FEW_EDITS if kinds else _EDITS, _NODES // case.goal.size)]):
        if not _is_fair(variant, case):
            continue
        is_plain = variant.change.kind in (*PLAIN_KINDS, "factor")
        is_exact = (variant.slack.often <= TIE and is_plain) or (
            variant.slack.often <= _SHARP and _is_sharp(variant, case)
        )
        if variant.goal.op == "==" or is_exact or variant.change.kind == "quotation":
            yield variant
        elif len(weaker := [*weaker, variant]) == _MOST_WEAKER:
            break
    ranked = sorted(weaker, key=lambda one: (not _may_be_meant(one, case), one.slack.often))
    usual = [one for one in weaker if mends.variants.is_usual(one.change) and _may_be_meant(one, case)]
    close = ranked if any(one.is_close for one in weaker) else []
    yield from dict.fromkeys((*close[:1], *usual[:2], *close))


def _may_be_meant(variant: Variant, case: Case) -> bool:
    return variant.change.kind in PLAIN_KINDS or _is_sharp(variant, case)


def _kinds_worth_trying(case: Case) -> Sequence[str] | None:
    """None for all. The many new factors and terms seldom mend an inequality that mostly holds."""
    if not case.is_tied_down:
        return (*MISSPELLINGS, *["power", "reciprocal"] * (case.goal.op == "=="))
    return None if case.goal.op == "==" or case.fails_plainly else _SLIGHT


def _is_sharp(variant: Variant, case: Case) -> bool:
    """Whether the edit makes an inequality just what its facts give. One that lacks a fact is not so near."""
    kind = variant.change.kind
    is_long = case.goal.size >= _LEAST_SHARP_NODES
    is_fair = kind not in ("direction", "equality") and _growth(variant.change) <= _MOST_GROWTH
    is_often = variant.slack.often <= _SHARP and not case.loose and case.fails_on_its_facts
    return is_long and is_fair and (is_often or (variant.slack.least <= TIE and case.fails_plainly))


def _growth(change: Change) -> int:
    return sum(len(texts_of(one) if isinstance(one, str) else one) for one in change.pieces) - len(
        change.place
    )


def _is_fair(variant: Variant, case: Case) -> bool:
    """Nothing is suspect for a quantity that the facts leave free, unless it is a misspelling of another."""
    kind = variant.change.kind
    if _copies_a_side(variant.goal, case.goal) or _undoes_an_unread_fact(variant.goal, case):
        return False
    if kind == "equality":
        # An equation that holds now and then may hold always, for a reason that the text gives in words.
        is_plain = all(side.value is None for side in case.goal.args) and not _may_be_centred(case.goal)
        return case.share_failing == 1 and not case.loose and is_plain
    if case.loose and (kind in ("direction", "sign") or not case.loose <= unknowns(variant.goal)):
        return not variant.is_empty and (kind == "index" or (kind == "name" and case.goal.op == "=="))
    return not variant.is_empty


def _may_be_centred(goal: Term) -> bool:
    """Authors seldom say that a mean is 0 where they write a second moment as a variance."""
    return any(node.op == "Variance" for node in subterms(goal))


def _copies_a_side(edited: Term, goal: Term) -> bool:
    """`m` equals any mean of `m`, so that is no mend of `m == Sum(x[s], (s, 1, t))/t`."""

    def is_circular(relation: Term) -> bool:
        sides = permutations(relation.args, 2)
        return any(one.op in NAMED and other.binders and one in subterms(other) for one, other in sides)

    return is_circular(edited) and not is_circular(goal)


def _undoes_an_unread_fact(edited: Term, case: Case) -> bool:
    """Whether it balances a name that such a fact may have let the step drop."""
    job, unread = case.inquiry.job, case.inquiry.facts.unread
    near = (job.facts[at] for at in unread if job.facts[at].nearness is not Nearness.FAR)
    said = {letter for fact in near for letter in letters_of(tokenize(fact.formula))}
    before, after = (reduce(xor, map(names, goal.args)) for goal in (case.goal, edited))
    return not said.isdisjoint(map(stem, before - after))


def _needs_no_proof(variant: Variant, case: Case) -> bool:
    """Sides are not equal at random points by chance, unless they are steps, as a probability's are."""
    if any(map(_has_steps, subterms(variant.goal))) or not case.meets_its_facts:
        return False
    if variant.goal.op == "==":
        return case.loose <= unknowns(variant.goal)
    return _is_sharp(variant, case) and not any(maybe_special(case.inquiry))


def _has_steps(node: Term) -> bool:
    return node.op in ("Piecewise", "Probability", "probability_over", "floor", "ceiling", "sign")


def _is_proved(variant: Variant, case: Case, steps: int) -> bool:
    facts = case.inquiry.facts
    with suppress(ClaimError):
        inquiries = inquiries_into(variant.job, read(variant.job, facts.notation, 1), facts)
        found = likely_proof(inquiries, min(steps, _BRIEF_STEPS))
        if not found and steps > _BRIEF_STEPS:
            found, _ = proof_at_length(inquiries[0], case.facts, steps)
        return found is not None and found.result.verdict == "proved"
    return False


def _is_no_identity(case: Case) -> bool:
    """An equation between two longer formulas in the same plain numbers. A short one is a condition."""
    goal, reading = case.goal, case.inquiry.reading
    if goal.op != "==" or goal.args[0].free != goal.args[1].free or reading.lost or reading.opaque:
        return False
    is_plain = all(
        node.op not in ("apply", "index", *OVER_OUTCOMES) and not node.shape for node in subterms(goal)
    )
    is_long = all(side.size > 2 * len(side.free) + 2 for side in goal.args)
    return is_plain and is_long and bool(case.margins) and not case.seems_to_hold


def _moved(change: Change, following: Job, job: Job) -> Change:
    """A change of the next step's left side, as one of this step's right side."""
    shift, shared = len(texts_of(job.left)) + 1, len(texts_of(job.right))
    texts = [*texts_of(following.left), following.sign, *texts_of(following.right)]

    def moved(tokens: range) -> range:
        return range(tokens.start + shift, tokens.stop + shift)

    pieces = (
        p if isinstance(p, str) else moved(p) if p.stop <= shared else " ".join(texts[p.start : p.stop])
        for p in change.pieces
    )
    return Change(change.kind, moved(change.place), tuple(pieces))
