"""What there is to say for each verdict."""

from collections.abc import Iterator

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.kernel.certificate import proof_from_json
from symbolic_dkl.core.semantics.claim import Claim
from symbolic_dkl.core.semantics.meaning import defined, meaning, truth
from symbolic_dkl.core.semantics.rates import with_factor
from symbolic_dkl.core.syntax.logic import conjuncts, eq
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.terms import FALSE, Term
from symbolic_dkl.display.explain.explanation import Explanation, Line, Words, say, series
from symbolic_dkl.display.explain.narration import narrate
from symbolic_dkl.display.models import ShownModel, shown_model
from symbolic_dkl.verdicts.result import Result

_MOST_LINES = 14


def explain(result: Result) -> Explanation:
    claim = result.statement
    if claim is None:
        return Explanation(result.verdict, (Line((f"The claim could not be read: {result.reason}.",)),))
    if result.verdict in ("proved", "vacuous"):
        lines = [*_finiteness(result, claim), *_proof(result, claim)]
    else:
        told = _fault(result, claim) if result.witness is not None else _left_open(result, claim)
        lines = [Line(words) for words in told]
    return Explanation(result.verdict, tuple(lines), (claim.goal, *claim.given))


def _finiteness(result: Result, claim: Claim) -> list[Line]:
    """A proof that is copied into a paper must bring its assumptions along."""
    terms = [(_formula(term, claim),) for term in result.assumes]
    verb = "are" if terms[1:] else "is"
    return [Line(say("Assume that {terms} {verb} finite.", terms=series(terms), verb=verb))] if terms else []


def _proof(result: Result, claim: Claim) -> list[Line]:
    if result.certificate is None:
        raise ValueError(f"a result that is {result.verdict} has no certificate to explain")
    proof = proof_from_json(result.certificate)
    if result.verdict == "vacuous":
        opening = Line(("No point meets all the hypotheses, so the claim says nothing. Assume them.",))
        return [opening, *_shortened(narrate(proof, FALSE, ()))]
    if proof.rule == "factor" and isinstance(factor := proof.args[0], Term):
        claim = with_factor(claim, factor)
        lines = narrate(proof.children[0], truth(claim.goal.args[1]), conjuncts(defined(claim.goal)))
        return [Line(say("Take the factor {factor}.", factor=factor)), *_shortened(lines)]
    routine = set(conjuncts(defined(claim.goal))) - set(conjuncts(truth(claim.goal)))
    lines = narrate(proof, meaning(claim.goal), routine)
    if not lines:
        return [Line((f"This is immediate{' from the hypotheses' * bool(claim.given)}.",))]
    return _shortened(lines)


def _shortened(lines: list[Line]) -> list[Line]:
    """Without the deepest lines, if there are too many; and saying so."""
    kept = lines
    while len(kept) > _MOST_LINES and (deepest := max(line.depth for line in kept)) > 1:
        kept = [line for line in kept if line.depth < deepest]
    if omitted := len(lines) - len(kept):
        return [*kept, Line((f"(Inner steps left out of this outline: {omitted}.)",))]
    return kept


def _formula(text: str, claim: Claim) -> Term | str:
    try:
        return parse(text, claim.declared)
    except ClaimError:
        return text


def _fault(result: Result, claim: Claim) -> Iterator[Words]:
    values = [(_formula(f"{name} == {value}", claim),) for name, value in (result.witness or {}).items()]
    if model := shown_model(result):
        yield from _model(result, model)
    elif values:
        met = ", where the hypotheses hold" if claim.given else ""
        yield say("Take {values}{met}.", values=series(values), met=met)
    if result.verdict == "undefined":
        yield say(
            "The claim has no meaning{there}: {cause}.",
            there=" there" * bool(values),
            cause=_cause(result, claim),
        )
    elif len(result.sides) == 2:
        (_, left), (_, right) = result.sides
        template = "The left side is {left} and the right side is {right} (rounded), so the claim is false."
        yield say(template, left=_formula(left, claim), right=_formula(right, claim))
    else:
        yield (f"The claim is false{' there' * bool(values)}, by a certificate that the core checked.",)
    for repair in result.repairs:
        if repair and repair.statement:
            given = [(hypothesis,) for hypothesis in repair.statement.given]
            where = say(", given {given}", given=series(given)) if given else ()
            yield say("What is proved instead: {claim}{where}.", claim=repair.statement.goal, where=where)


def _model(result: Result, model: ShownModel) -> Iterator[Words]:
    if model.fixed:
        yield say("Take {values}.", values=series([(value,) for value in model.fixed]))
    for w, weight in enumerate(model.weights):
        values = series([(eq(name, column[w]),) for name, column in model.random])
        yield say("With probability {weight}, let {values}.", weight=weight, values=values)
    if result.given:
        yield ("The hypotheses hold in this model.",)
    if formula := result.written_out:
        yield say("Written out, the claim needs {formula}.", formula=formula)


def _cause(result: Result, claim: Claim) -> Words:
    if not result.subterm:
        return ("a side has no value",)
    _, found, why = result.reason.partition(f": {result.subterm} ")
    return _formula(result.subterm, claim), f" {why}" if found else " has no value"


def _left_open(result: Result, claim: Claim) -> Iterator[Words]:
    yield (f"The claim is neither proved nor refuted: {result.reason.rstrip('.')}.",)
    if needs := [(_formula(hypothesis, claim),) for hypothesis in result.needs]:
        yield say("It is proved if also {needs}.", needs=series(needs))
    if result.support:
        yield (f"Spot-checks {result.support}. That is evidence, and not a proof.",)
    if result.timed_out:
        yield ("The time ran out; a longer timeout may settle it.",)
