"""Telling context comments from ordinary ones, and from those that were meant as context but mistyped."""

import re
from difflib import get_close_matches
from typing import NamedTuple

from symbolic_dkl.language.latex.claims.lists import items, states_a_relation

# The sort that each list declares.
SORTS = {"integers": "integer", "functions": "function", "vectors": "vector", "random": "random"}
KINDS = ("given", "by", *SORTS)
MORE_SORTS = {
    **{"matrices": "matrix", "numbers": "number", "sets": "set", "constants": "constant"},
    **{"distributions": "distribution", "filtrations": "filtration"},
}
ROLES = ("step", "definition", "statement", "citation")
_SYNONYMS = {
    **dict.fromkeys(("assume", "assuming", "assumption", "suppose", "hypothesis", "where", "let"), "given"),
    **dict.fromkeys(("int", "ints", "naturals"), "integers"),
}
_HEADING = re.compile(r"[%\s]*+([A-Za-z][\sA-Za-z,()_-]{0,30})[:：](?!=)(.*)", re.DOTALL)
_LONG_WORD = re.compile(r"(?<![\\{\w])[A-Za-z]{4}")


class Directive(NamedTuple):
    kind: str
    throughout: bool
    body: str
    # If it is mistyped, what is wrong. `kind` and `throughout` are then guesses.
    flaw: str = ""


def directive_in(comment: str) -> Directive | None:
    r"""None for an ordinary comment.

    >>> directive_in(r" Given throughout: n \ge 1")
    Directive(kind='given', throughout=True, body='n \\ge 1', flaw='')
    >>> directive_in("integer: n").flaw
    'it is not a context comment: did you mean `integers:`?'
    """
    if heading := _HEADING.fullmatch(comment):
        words, body = re.findall("[a-z]+", heading[1].lower()), heading[2].strip()
        rest = [word for word in words if word != "throughout"]
        if len(rest) == 1 and rest[0] in KINDS and (rest == words or rest != ["by"]):
            return Directive(rest[0], len(words) > 1, body)
        if len(rest) == 1 and _corrects_the_reader(rest[0], body):
            return Directive(rest[0], len(words) > 1, body)
        if found := _mistyped(words, body, with_colon=True):
            return found
    words = comment.lstrip("% \t").split(maxsplit=1)
    if len(words) < 2:
        return None
    first, body = words[0].lower().rstrip(";"), words[1]
    more = ["throughout"] if body.startswith("throughout") else []
    return _mistyped([first, *more], body.removeprefix("throughout"), with_colon=False)


def _corrects_the_reader(kind: str, body: str) -> bool:
    """Ordinary comments begin with these words too, so what follows must have the right form."""
    if kind in ("lemma", "cases"):
        return states_a_relation(body) and not _LONG_WORD.search(body)
    if kind in (*MORE_SORTS, "without"):
        return _is_a_list(body)
    return " means " in body if kind == "notation" else kind == "role" and body in ROLES


def _is_a_list(body: str) -> bool:
    return bool(body) and not _LONG_WORD.search(body) and all(" " not in name for name in items(body))


def _mistyped(words: list[str], body: str, *, with_colon: bool) -> Directive | None:
    """A near miss counts only before what looks like a formula or a list, so that prose is left alone."""
    known = [*KINDS, *_SYNONYMS] if with_colon else KINDS
    near = (match for word in words[:2] for match in get_close_matches(word, known, n=1, cutoff=0.75))
    kind = next(near, "given" if with_colon and words == ["throughout"] else None)
    if kind is None:
        return None
    kind = _SYNONYMS.get(kind, kind)
    if kind == "given":
        fits = states_a_relation(body) and (with_colon or not _LONG_WORD.search(body))
    elif kind == "by":
        fits = re.fullmatch(r"\s*\S*[:{]\S+(,\s*\S+)*\s*", body) is not None
    else:
        fits = _is_a_list(body)
    # Whatever else stands before the colon may mean "throughout".
    throughout = len(words) > 1 or words == ["throughout"]
    advice = f"did you mean `{kind}{' throughout' * (throughout and kind != 'by')}:`?"
    return Directive(kind, throughout, body, f"it is not a context comment: {advice}") if fits else None
