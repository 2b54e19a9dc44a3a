"""From LaTeX formulas that belong together to a claim."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from typing import Any

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.core.semantics.claim import DECLARATION_FIELDS, read_declarations, texts
from symbolic_dkl.core.syntax.parser import parse
from symbolic_dkl.core.syntax.sorts import Sort
from symbolic_dkl.core.syntax.terms import TRUE, Term, make, subterms
from symbolic_dkl.language.latex import layout
from symbolic_dkl.language.latex.claims.lists import hypotheses_in
from symbolic_dkl.language.latex.errors import LatexError, Unreadable
from symbolic_dkl.language.latex.formulas import Declaration, Notation, Reading, Written, name_of, stem
from symbolic_dkl.language.latex.printer import to_latex
from symbolic_dkl.language.latex.tokens import Token, tokenize

_KINDS = {
    **{"integers": "integer", "functions": "function", "vectors": "vector", "matrices": "matrix"},
    **{"finite_sets": "finite set", "distributions": "distribution", "filtrations": "filtration"},
    **{"random": "random", "constants": "constant"},
}


def in_claim_syntax(
    claim: Any, others: Mapping[str, Sequence[Any]], declared: Mapping[str, Any], plain: Sequence[str] = ()
) -> tuple[dict[str, Any], str | None]:
    """The record of a claim, and why a counterexample to it may be none to the LaTeX.

    `others` has lists of formulas under "given", "lemmas" or "cases". A chain is a conjunction.
    `plain` has hypotheses that are in claim syntax already.
    """
    if not all(isinstance(source, str) for source in (claim, *chain(*others.values()))):
        raise ClaimError("with latex=True, the claim, its hypotheses and its hints are all text")
    with _reading(claim):
        steps = _steps(claim)
    parts: list[tuple[str, str, Sequence[Token]]] = []
    for field, sources in others.items():
        for source in sources:
            with _reading(source):
                parts += [(field, source, tokens) for tokens in hypotheses_in(source)]
    names = {
        field: [name_of(name.strip()) for name in texts(declared, field)] for field in DECLARATION_FIELDS
    }
    shapes = dict(read_declarations({**names, "shapes": declared.get("shapes")}).shapes)
    declarations = [Declaration(_KINDS[field], name, True) for field in names for name in names[field]]
    declarations += [
        Declaration("matrix" if sizes[1:] else "vector", name, True) for name, sizes in shapes.items()
    ]
    formulas = [*chain(*(step.formulas for step in steps)), *(tokens for _, _, tokens in parts)]
    notation = Notation([*formulas, *_as_latex(plain, declared)], declarations, is_strict=True)
    with _reading(claim):
        readings = [notation.read_step(step)[0] for step in steps]
        _require_plain_conditions(readings[0])
    links = tuple(reading.term for reading in readings)
    read = [
        ("claim", make("and", links) if links[1:] else links[0]),
        *(("given", one) for one in readings[0].given),
    ]
    for field, source, tokens in parts:
        with _reading(source):
            readings.append(_relation(notation, tokens))
        read += [(field, readings[-1].term)] * (readings[-1].term is not TRUE)
    written = Written([term for _, term in read], readings)
    lists: dict[str, list[str]] = {field: [] for field in ("claim", "given", *others)}
    for (field, _), text in zip(read, written.texts, strict=True):
        lists[field].append(text)
    record = {**lists, "claim": lists["claim"][0], "given": [*lists["given"], *written.implied, *plain]}
    unknown = (f"`{latex}` is read as an unknown quantity, {name}" for name, latex in written.opaque.items())
    doubts = chain(unknown, written.doubts, *(reading.doubts for reading in readings))
    return {**record, **_merged(names, shapes, written)}, next(doubts, None)


def _relation(notation: Notation, tokens: Sequence[Token]) -> Reading:
    (reading,) = notation.read(tokens)
    if reading.term.sort is not Sort.FORMULA:
        raise Unreadable(r"there is no relation: expected one of = \ne \le < \ge >", tokens[0].offset)
    if reading.lost:
        raise Unreadable(
            r"this order of growth cannot be a hypothesis: write it with `\lesssim`", tokens[0].offset
        )
    return reading


def _require_plain_conditions(reading: Reading) -> None:
    if reading.lost:
        raise Unreadable("a condition beside it is no relation: state it as a hypothesis")


def _merged(names: Mapping[str, list[str]], shapes: Mapping[str, Any], written: Written) -> dict[str, Any]:
    """A name that the formulas have is declared as they use it, and another as it was."""
    used = {stem(origin) for origin in written.origins.values()}
    record: dict[str, Any] = {"shapes": {**written.declarations.get("shapes", {}), **shapes}}
    for field in DECLARATION_FIELDS:
        found = [
            name
            for name in written.declarations.get(field, ())
            if field not in ("vectors", "matrices") or name not in shapes
        ]
        kept = [
            name
            for name in names[field]
            if name in found or name not in used or field in ("random", "constants")
        ]
        record[field] = list(dict.fromkeys([*kept, *found]))
    return record


def _as_latex(hypotheses: Sequence[str], declared: Mapping[str, Any]) -> Iterator[list[Token]]:
    """They show which names are numbers. One that needs the formula's declarations is read after it."""
    for source in hypotheses:
        with suppress(ClaimError):
            yield tokenize(to_latex(parse(source, read_declarations(declared))))


def notation_of(sources: Iterable[str], *formulas: Term) -> list[str]:
    """What `with_reading_notes` looks for, in claim syntax."""
    has_constant = any(node.op == "E" for formula in formulas for node in subterms(formula))
    return ["e"] * (has_constant and any(token.text == "e" for one in sources for token in tokenize(one)))


def _steps(source: str) -> list[layout.Step]:
    """Nothing may be left out of a single claim, since its verdict is about all of it."""
    steps = layout.steps(source)
    if not steps:
        raise Unreadable("there is no relation")
    for step in steps:
        if step.unreadable or step.sign is None:
            raise Unreadable(step.unreadable or "there is no relation", step.offset)
        if step.defines:
            raise Unreadable(
                "a definition is not a claim: write `=`, or give it as a hypothesis", step.offset
            )
        if step.qualified:
            raise Unreadable(f"`{step.qualified}` qualifies the claim: state it as a hypothesis", step.offset)
        if step.conditions != steps[0].conditions:
            raise Unreadable("its relations have different conditions: check them one by one", step.offset)
    return steps


@contextmanager
def _reading(source: str) -> Iterator[None]:
    try:
        yield
    except LatexError as error:
        shown = " ".join(source[max(error.offset - 30, 0) : error.offset + 30].split())
        raise ClaimError(f"{error} (at character {error.offset + 1}, in `{shown}`)") from None
