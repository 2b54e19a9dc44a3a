"""What the words beside a formula do to it: nothing, add conditions, or qualify it in some other way."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from symbolic_dkl.language.latex.layout import words
from symbolic_dkl.language.latex.layout.marks import partners
from symbolic_dkl.language.latex.layout.pieces import Kind, Piece, has_sign, pieces_of, tokens_of
from symbolic_dkl.language.latex.tokens import Token

Formula = tuple[Token, ...]

_MAX_LENGTH = 400
_QUALIFIERS = r"""if|iff|for|where|when|whenever|while|with|provided|assum\w+|suppos\w+|unless|only|otherwise
    |else|or|not|false|some|all|any|every|each|let|letting|set|setting|choos\w+|pick\w*|tak(?:e|ing)|denot\w+
    |define|defining|put|putting|under|given|subject|such|whp|w\.?\s?p|w\.h\.p|a\.\s?s|a\.\s?e|s\.\s?t|i\.o|wlog
    |almost|probability|eventually|asymptotically|approximately|large|small|up\sto|mod|modulo|case|event
    |on|in\s(?:expectation|distribution|law)|as\slong|as\s\$|at\s\$"""
_REASONS = r"""by|using|use|from|since|because|as|via|due|apply\w*|see|cf|according|thanks|follows"""
_LINKS = r"and|so|hence|thus|therefore|then|while|whereas|but|also|similarly|finally|that\sis|i\.e"
_QUALIFIES = re.compile(rf"\b(?:{_QUALIFIERS})\b", re.VERBOSE)
_GIVES_REASON = re.compile(rf"(?:(?:{_LINKS}|now|next) )*(?:{_REASONS})\b(?! long| \$)")
# In "by the bound on the sum" and the like, the small words are harmless.
_QUALIFIES_A_REASON = re.compile(
    r"""\b(?:if|when|whenever|where|provided|assuming|suppos\w+|unless|some|whp|w\.?\s?p|w\.h\.p|a\.\s?[se]
    |almost|probability|large|small|event|up\sto|cho[io]\w+|setting)\b | \b(?:for|with)\s(?:\w+\s)?\$""",
    re.VERBOSE,
)
_OPENS_REMARK = re.compile(rf"\W*(?:{_QUALIFIERS}|{_REASONS}|{_LINKS}|we\shave)(?![\w-])", re.VERBOSE)
_JUSTIFIES = re.compile(
    rf"""^(?:(?:{_LINKS}|now|next)\s)*(?:(?:{_REASONS})\b|(?:{_LINKS})$) | \b(?:by|using)\b | \w['’]s\b
    | ^\W{{0,9}}(?:[ivx]+|\w|[\d.]+\w?|\w\.?\d+)?\W{{0,9}}$
    | \b(?:inequality|ineq|lemma|theorem|thm|proposition|corollary|eq|equation|definition|def|rule|identity
    |formula|bound|step|fact|claim|dfn|defn|law|above|integrat\w+|algebra|induction|hypothesis|jensen|cauchy|markov|chebyshev|hoeffding|h.{{1,4}}lder|young
    |taylor|fubini|triangle|am.{{1,2}}gm|\w+(?:vity|xity|city|rity)|(?:rearrang|simplif|expand|telescop|drop|cancel|collect|factor)\w*)\b""",
    re.VERBOSE,
)
_IN_A_BOUND = (
    words.SIGNS | words.DOTS | words.commands("frac tfrac infty pi lvert rvert") | set("|+-/_{}.,()[]")
)
_SIZES = words.SIZES | words.commands("left right")
_SURNAME = re.compile(r"\(?[A-Z][a-z]+(?:-+[A-Z][a-z]+)*\)?")
_EVERY = r"for (?:all|every|any|each)(?: real)?"
_CONDITIONS = re.compile(
    rf"(?:{_EVERY}|for|if|when|whenever|provided|provided that|assuming|as long as)? ?\$"
    rf"(?: (?:and |with |such that |(?:and )?{_EVERY} )?\$)*"
)
_REFERENCE = re.compile(r"\\(?:[cC]|eq|auto)?ref\s*\{[^{}]*\}|\\cite\w*\s*\{[^{}]*\}")
_NAME = re.compile(
    r"""\{*(?:\\(?:hat|bar|tilde|vec|math(?:bf|cal|sf|rm|scr)|boldsymbol|bm)\{*)*(\\[A-Za-z]+|[^\W\d_])\}*
        '*(?:_.|_\{[^{}]*\}|_\\[A-Za-z]+)?'*""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Note:
    """With neither conditions nor prose, it changes nothing."""

    conditions: tuple[Formula, ...] = ()
    prose: str | None = None
    reaches: bool = False  # whether it may govern more than its own row
    modular: bool = False
    every: tuple[Formula, ...] = ()
    reasons: tuple[Formula, ...] = ()


def is_name(pieces: Sequence[Piece]) -> bool:
    if not 0 < len(pieces) < 6:
        return False
    match = _NAME.fullmatch("".join(piece.text for piece in pieces))
    return match is not None and words.is_letter(match[1])


def is_bound(pieces: Sequence[Piece]) -> bool:
    """Whether it is as slight as a side condition: `x > 0`, `|x| < 1`, `p + q = 1`."""
    if len(pieces) > 12 or any(len(piece.tokens) > 24 for piece in pieces):
        return False
    texts = [token.text for token in tokens_of(pieces) if token.text not in words.SPACES]
    if r"\in" in texts:
        return True
    return len(texts) <= 16 and all(t in _IN_A_BOUND or t.isdigit() or words.is_letter(t) for t in texts)


def sides_of(pieces: Sequence[Piece]) -> list[list[Piece]]:
    return [list(side) for sign, side in groupby(pieces, lambda piece: piece.kind is Kind.SIGN) if not sign]


def wording(tokens: Sequence[Token], source: str) -> str:
    r"""The words of a `\text{..}`."""
    return source[tokens[1].offset + 1 : tokens[-1].offset].strip().lower() if len(tokens) > 2 else ""


def opens_remark(text: str) -> bool:
    return _OPENS_REMARK.match(text.replace("~", " ")) is not None


def is_link(text: str) -> bool:
    """As "and" or "and so", between two statements."""
    return re.fullmatch(rf"[\s,]*(?:(?:{_LINKS})\b[\s,.]*)+", text) is not None


def read_note(tokens: Sequence[Token], source: str, *, in_text: bool = False) -> Note:
    """`in_text` says that it starts as text, as in a tag."""
    if not tokens:
        return Note()
    shown = " ".join(source[tokens[0].offset : tokens[-1].offset + len(tokens[-1].text)].split())
    if len(shown) > _MAX_LENGTH:
        return Note(prose=f"{shown[:_MAX_LENGTH]} ...", reaches=True)
    written, formulas = _parts(tokens, source, in_text)
    text = " ".join(re.sub(r"[(),;:\[\]{}~]|\\[a-z]{2,}|\\[ ,;!]", " ", written.lower()).split()).strip(". ")
    # With no word before it, a relation may be a reason. Only a slight one is taken for a condition.
    if (
        _CONDITIONS.fullmatch(text)
        and (text[0] != "$" or all(map(is_bound, formulas)))
        and (found := _conditions(formulas, universal=text.startswith("for")))
    ):
        return found
    reasons = tuple(tokens_of(formula) for formula in formulas if len(sides_of(formula)) > 1)
    if (_QUALIFIES_A_REASON if _GIVES_REASON.match(text) else _QUALIFIES).search(text):
        is_modular = re.search(r"\bmod(ulo)?\b", text) is not None
        return Note(prose=shown, reaches=True, modular=is_modular, reasons=reasons * text.startswith("where"))
    # A reason that states a relation is a fact that the step leans on, and the context may lack it.
    states = any(token.text in words.SIGNS for formula in formulas for token in tokens_of(formula))
    named = any(
        words.is_letter(piece.first) and len(formula) > 1 for formula in formulas for piece in formula
    )
    bare = named and not text.strip("$ ")
    if not states and not bare and (_JUSTIFIES.search(text) or _SURNAME.fullmatch(written.strip())):
        return Note()
    return Note(prose=shown, reasons=reasons)


def letters_in(tokens: Sequence[Token], source: str) -> set[str]:
    """The letters of the mathematics among the words."""
    formulas = _parts(tokens, source, in_text=False)[1]
    return {token.text for formula in formulas for token in tokens_of(formula) if words.is_letter(token.text)}


def _parts(tokens: Sequence[Token], source: str, in_text: bool) -> tuple[str, list[list[Piece]]]:
    """The words, with `$` for each formula, and the formulas."""
    if not in_text:
        tokens = [token for token in tokens if token.text not in _SIZES] or tokens
    if not in_text and (tokens[0].text, tokens[-1].text) == ("(", ")"):
        inner = tokens[1:-1]
        tokens = inner if not any(p.problem for p in pieces_of(inner)) else tokens
    closes = partners(tokens)
    written: list[str] = []
    formulas: list[list[Piece]] = []
    run: list[Token] = []
    modes: list[tuple[int, bool]] = []  # where each open group ends, and the mode around it

    def flush() -> None:
        if run and in_text:
            written.append(_REFERENCE.sub(" ", source[run[0].offset : run[-1].offset + len(run[-1].text)]))
        elif run:
            for separates, group in groupby(pieces_of(run), _separates):
                part = list(group)
                if separates or all(piece.first in "():" for piece in part):
                    written.extend(words.REMARK_SIGNS.get(piece.first, "") for piece in part)
                else:
                    written.append("$")
                    formulas.append(part)
        run.clear()

    i = 0
    while i < len(tokens):
        text = tokens[i].text
        if modes and modes[-1][0] == i:
            flush()
            in_text = modes.pop()[1]
        elif (text in words.TEXTS or text == r"\ensuremath") and i + 1 in closes:
            flush()
            i += 1
            modes.append((closes[i], in_text))
            in_text = text in words.TEXTS
        elif text in ("$", r"\(", r"\)"):
            flush()
            in_text = not in_text
        elif i in closes:
            run.extend(tokens[i : closes[i] + 1])
            i = closes[i]
        else:
            run.append(tokens[i])
        i += 1
    flush()
    return " ".join(written), formulas


def _separates(piece: Piece) -> bool:
    return piece.kind in (Kind.STOP, Kind.GAP, Kind.COLUMN) or piece.first in words.REMARK_SIGNS


def _conditions(formulas: list[list[Piece]], *, universal: bool) -> Note | None:
    """The conditions of a list such as `x, y > 0, n \\ge 1`, or None if it is not plain."""
    found: list[Formula] = []
    every: list[Formula] = []
    names: list[list[Piece]] = []
    bounds: dict[str, set[str]] = {}
    open_ended = False
    for formula in _with_runs(formulas):
        if is_name(formula):
            names.append(formula)
            continue
        sides = sides_of(formula)
        signs = [piece.text for piece in formula if piece.kind is Kind.SIGN]
        if len(sides) != len(signs) + 1 or not has_sign(formula) or any(piece.problem for piece in formula):
            return None
        if any(piece.kind is Kind.ARROW for piece in formula):
            return None
        if (names or open_ended) and (open_ended or not is_name(sides[0])):
            return None  # as `0 < x, y < 1`, which has two readings
        if found and not any(map(is_name, sides)) and not is_bound(formula):
            return None  # it may be the next statement
        open_ended = len(sides) == 2 and is_name(sides[1]) and not is_name(sides[0])
        if is_name(sides[0]):
            seen = bounds.setdefault("".join(piece.text for piece in sides[0]), set())
            if seen and ("=" in seen | {signs[0]} or (seen & words.BELOW and signs[0] in words.ABOVE)):
                return None  # "for x < 0 and x > 1" lists cases
            seen.add(signs[0])
        found += [tokens_of([*name, *formula[len(sides[0]) :]]) for name in names]
        found.append(tokens_of(formula))
        subjects = sides[1:-1] or sides[:1]
        every += [tokens_of(name) for name in (*names, *subjects) if is_name(name)]
        names = []
    if names and not universal:
        return None
    return Note(tuple(found), reaches=True, every=(*every, *map(tokens_of, names)))


def _with_runs(formulas: list[list[Piece]]) -> list[list[Piece]]:
    r"""With `i = 1, \dots, n` as one formula."""
    found: list[list[Piece]] = []
    for at, formula in enumerate(formulas):
        near = [piece for other in formulas[max(at - 1, 0) : at + 2] for piece in other]
        if (
            found
            and has_sign(found[-1])
            and not has_sign(formula)
            and any(p.first in words.DOTS for p in near)
        ):
            found[-1] = [*found[-1], Piece(Kind.STOP, [Token(",", formula[0].offset)]), *formula]
        else:
            found.append(formula)
    return found
