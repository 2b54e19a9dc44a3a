"""The task that a worker runs for one step."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbolic_dkl.checker.decide import decide
from symbolic_dkl.checker.options import VERDICT_ONLY, Options
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.models.model import needs_a_model
from symbolic_dkl.core.syntax.terms import subterms
from symbolic_dkl.drafts.jobs import Checked, Job, Nearness, Origin
from symbolic_dkl.drafts.steps.constants import as_a_rate
from symbolic_dkl.drafts.steps.facts import Facts, Rule
from symbolic_dkl.drafts.steps.features import unknowns
from symbolic_dkl.drafts.steps.inquiry import Inquiry
from symbolic_dkl.drafts.steps.search import (
    NO_TRIALS,
    Outlook,
    brief_proof,
    budget,
    first_proof,
    long_proof,
    wide_proof,
)
from symbolic_dkl.language.latex.errors import Malformed
from symbolic_dkl.language.latex.formulas import Notation, Reading, stem
from symbolic_dkl.language.latex.formulas.grammar.application import SPECIAL, may_be_special
from symbolic_dkl.language.latex.formulas.notation import MOST_READINGS
from symbolic_dkl.language.latex.layout import Step
from symbolic_dkl.language.latex.tokens import Token, tokenize
from symbolic_dkl.verdicts.result import Result

# What a plain claim that stays open gets, for spot-checks and the hypotheses that would prove it.
_OPEN_SECONDS = 0.4
_WRONG = ("refuted", "undefined", "vacuous")


def check_step(job: Job, seconds: float, options: Options = VERDICT_ONLY) -> Iterator[Checked]:
    """Answers for the step, each better than the last."""
    inquiries, opening = opened(job)
    yield opening
    if inquiries:
        yield from answers(inquiries, opening, seconds, options, NO_TRIALS)


def opened(job: Job) -> tuple[list[Inquiry], Checked]:
    """An inquiry into each reading, if it has one, and the answer before any search."""
    notation = Notation.restored(job.notation)
    try:
        inquiries = inquiries_into(job, read(job, notation), Facts(notation).read(job.facts))
        return inquiries, _open(inquiries[0])
    except ClaimError as error:
        return [], Checked(Result(None, "error" if isinstance(error, Malformed) else "unknown", str(error)))


def answers(
    inquiries: Sequence[Inquiry],
    opening: Checked,
    seconds: float,
    options: Options,
    outlook: Outlook,
) -> Iterator[Checked]:
    """The first comes after a brief search, unless a comment calls for the whole."""
    if _is_complete(inquiries[0]):
        yield from _in_full(inquiries, seconds, options)
        return
    yield (proved := brief_proof(inquiries, seconds, outlook)) or opening
    if proved:
        return
    if proved := long_proof(inquiries, seconds, outlook) or wide_proof(inquiries, seconds, outlook):
        yield proved
    elif inquiries[0].job.role == "step":
        yield from _left_open(inquiries[0], opening)


def read(job: Job, notation: Notation, most: int = MOST_READINGS) -> list[Reading]:
    """Each natural reading of the step, the most natural first."""
    left, right, *conditions = (tuple(tokenize(text)) for text in (job.left, job.right, *job.conditions))
    every = tuple(tuple(tokenize(name)) for name in job.every)
    return notation.read_step(
        Step(0, left, Token(job.sign, 0), right, conditions=tuple(conditions), every=every), most=most
    )


def inquiries_into(job: Job, readings: Sequence[Reading], facts: Facts) -> list[Inquiry]:
    rates = filter(None, (as_a_rate(reading, facts.varying) for reading in readings[:1]))
    return [Inquiry(job, reading, facts) for reading in (*rates, *readings)]


def _is_complete(inquiry: Inquiry) -> bool:
    """Whether all that the step rests on is known: a comment says so, or it has no names."""
    is_closed = not (unknowns(inquiry.reading.term) or inquiry.reading.given)
    return inquiry.job.role == "step" and (inquiry.job.has_context or is_closed)


def _open(inquiry: Inquiry) -> Checked:
    question = inquiry.question(inquiry.stated if inquiry.job.has_context else [*inquiry.own])
    reason = (
        "no proof was found from the facts in scope"
        if inquiry.job.role == "step"
        else f"it is a {inquiry.job.role}"
    )
    return inquiry.checked(question, Result(question.assembled.claim, "unknown", reason))


def _left_open(inquiry: Inquiry, opening: Checked) -> Iterator[Checked]:
    """It is not called wrong, since the prose may say more."""
    if (restated := inquiry.instances.restated) is not None:
        yield opening._replace(remarks=(*opening.remarks, ("it repeats the line at", restated)))
        return
    *_, widest = inquiry.selections()
    chosen = [one for one in widest if one not in inquiry.dropped]
    question = inquiry.question(chosen)
    claim = question.assembled.claim
    yield inquiry.checked(question, replace(opening.result, statement=claim, notes=()))
    if not needs_a_model(claim):
        for result in decide(claim, _OPEN_SECONDS, replace(question.options, incomplete=True)):
            if result.verdict in ("unknown", "supported"):
                yield inquiry.checked(question, result)


def _in_full(inquiries: Sequence[Inquiry], seconds: float, options: Options) -> Iterator[Checked]:
    """The whole search, for a fault too. A step is called wrong only if every reading of it is."""
    first, *others = inquiries
    question = first.question(first.stated)
    has_more = others or any(one not in first.stated for one in first.pool)
    if has_more and (proved := first_proof(inquiries, budget(first.job, seconds))):
        yield proved
        return
    doubts = _doubts(first, question.assembled.doubts)
    if not doubts and any(_may_hold(other, seconds / 8) for other in others):
        doubts = ["it may hold in another reading"]
    incomplete = bool(doubts) or first.job.is_doubted
    asked = replace(
        options, incomplete=incomplete, lemmas=question.options.lemmas, cases=question.options.cases
    )
    for result in decide(question.assembled.claim, seconds * (0.6 if others else 1), asked):
        notes = doubts if result.verdict == "unknown" else ()
        yield first.checked(question, replace(result, notes=(*result.notes, *notes)))


def _may_hold(inquiry: Inquiry, seconds: float) -> bool:
    claim = inquiry.question(inquiry.stated).assembled.claim
    return next(decide(claim, seconds)).verdict not in _WRONG


def _doubts(inquiry: Inquiry, of_the_claim: Sequence[str]) -> list[str]:
    """Why the step may hold though its reading fails."""
    job, facts = inquiry.job, inquiry.facts
    needed = (Origin.COMMENT, Origin.DEFINED)
    unread = [
        at
        for at in facts.unread
        if job.facts[at].origin in needed or job.facts[at].nearness is Nearness.REASON
    ]
    question = inquiry.question(inquiry.stated)
    return [
        *inquiry.reading.doubts,
        *of_the_claim,
        *["a condition beside it was not read"] * inquiry.reading.lost,
        *(f"`{job.facts[at].formula}` was not read: {facts.unread[at]}" for at in unread),
        *(f"`{latex}` is read as an unknown quantity" for latex in question.assembled.opaque.values()),
        *_only_one_member(inquiry),
        *maybe_special(inquiry),
        *(f"`{rule.candidate.formula}` is used at some values only" for rule in _in_part(inquiry)),
    ]


def _in_part(inquiry: Inquiry) -> Iterator[Rule]:
    """The general facts of which a witness would meet only instances. Those of a definition are enough."""
    for rule in inquiry.facts.rules:
        candidate = rule.candidate
        is_exact = candidate.origin is Origin.DEFINED and len(rule.general) >= len(candidate.every)
        is_general = candidate.every or candidate.arbitrary
        if is_general and not is_exact and candidate.origin is not Origin.COMMENT:
            yield from [rule] * any(one.index == rule.index for one in inquiry.stated)


def maybe_special(inquiry: Inquiry) -> Iterator[str]:
    """A function that is neither declared nor defined may be the one that its letter is known for."""
    called = {
        stem(node.name) for node in subterms(inquiry.goal) if node.op == "apply" and len(node.args) == 1
    }
    declared = {name for question, name, *_ in inquiry.job.notation if question == "function"}
    for name in sorted(called & SPECIAL.keys() - declared):
        yield may_be_special(name)


def _only_one_member(inquiry: Inquiry) -> Iterator[str]:
    bound = {node.bound.name for node in subterms(inquiry.goal) if node.bound} - {
        name.name for name in inquiry.goal.free
    }
    if loose := sorted(bound & {name.name for one in inquiry.stated for name in one.formula.free}):
        yield f"a hypothesis speaks of one {loose[0]}; for every one, write `\\forall`"
