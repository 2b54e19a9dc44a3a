"""Evidence of a slip, in terms of what the author typed."""

import re
from collections.abc import Sequence
from contextlib import suppress
from os.path import commonprefix

from symbolic_dkl.drafts.jobs import Change, Evidence
from symbolic_dkl.language.latex.documents.items import Display, Typed
from symbolic_dkl.language.latex.errors import LatexError
from symbolic_dkl.language.latex.layout import Step, words
from symbolic_dkl.language.latex.tokens import Token, joined, tokenize
from symbolic_dkl.verdicts.steps import Edit, Suspect

_REASONS = {
    "proved": "`{old}` should be `{new}`",
    "trials": "it fails, and holds at every point tried with `{new}` for `{old}`",
    "next": "it fails, and so does the next step, which holds with `{new}` for `{old}`",
    "chain": "it fails, and its sign goes against the rest of its chain",
    "identity": "its sides differ, though no fact in the text ties their letters together",
}
_WORD = re.compile(r"\\[A-Za-z]+|\\?.")
# Where a formula or a row begins, and where it ends.
_START = re.compile(r"(?:\\\[|\$|\\begin\{\w+\*?\}|^\s*)$")
_END = re.compile(r"[\s.,]*(?:$|\\\]|\$|\\\\|\\end|\\label|%)")
# What stands around the cut, which is marked by NUL, if a script or an argument follows it.
_BEFORE_A_PART = re.compile(r"[_^]\{?\0|\0[_^]|[}a-z]\0\{")
# An edit is shown with so many characters at most, if its ends can be left out.
_LONGEST = 48


def stray_bracket(display: Display, offset: int) -> Suspect:
    place, bracket = display.place(offset), _WORD.findall(display.source[offset:])[0]
    return Suspect(f"the `{bracket}` at line {place.line}, column {place.column}, has no partner", {})


def in_the_source(evidence: Evidence, display: Display, link: Step) -> Suspect:
    if (change := evidence.change) is None:
        return Suspect(_REASONS[evidence.sign], evidence.witness)
    source = _Source(display, link.tokens)
    edit = source.edit(change)
    old, new = source.expanded([change.place]), source.expanded(change.pieces)
    # The finding's own place is that of the sign.
    if edit and change.kind not in ("direction", "equality"):
        old, new = edit.old, edit.new
    reason = _REASONS[evidence.sign].format(old=" ".join(old.split()), new=" ".join(new.split()))
    reason = f"`{old}` should go" if evidence.sign == "proved" and not new.strip() else reason
    return Suspect(reason, evidence.witness, edit if evidence.sign == "proved" else None)


class _Source:
    """A step's tokens stand in its display with the macros expanded, and an edit must be made before that."""

    def __init__(self, display: Display, tokens: Sequence[Token]) -> None:
        self._display, self._tokens = display, tokens

    def expanded(self, pieces: Sequence[str | range]) -> str:
        return joined(
            [p if isinstance(p, str) else self._display.source[slice(*self._span(p))] for p in pieces if p]
        )

    def edit(self, change: Change) -> Edit | None:
        """None if the change lies in a macro's body, or cannot be made in one line."""
        if (typed := self._typed(change.place)) is None:
            return None
        reused = (
            (piece, isinstance(piece, range) and self._typed(piece)) for piece in change.pieces if piece
        )
        new = joined([found.text if found else self.expanded([piece]) for piece, found in reused])
        before, old, new = _trimmed(typed.text, new)
        number = typed.place.line + before.count("\n")
        column = len(before.rpartition("\n")[2]) + (0 if "\n" in before else typed.place.column - 1)
        offsets = (token.offset for token in self._tokens if self._display.place(token.offset).line == number)
        if "\n" in old + new or (offset := next(offsets, None)) is None:
            return None
        line = self._display.line(offset)
        start, stop = _widened(line, column, column + len(old))
        new = joined([line[start:column], new, line[column + len(old) : stop]])
        edit = Edit(typed.place.file, number, line[start:stop], new)
        return edit if self._has_the_effect(edit, change) else None

    def _has_the_effect(self, edit: Edit, change: Change) -> bool:
        r"""It has not if it adds to a macro's argument that has no braces, as in `\abs x`."""
        source, (start, stop) = self._display.source, self._span(change.place)
        if (whole := self._display.typed(0, len(source))) is None:
            return False
        lines = whole.text.split("\n")
        with suppress(IndexError, LatexError):
            lines[edit.line - whole.place.line] = lines[edit.line - whole.place.line].replace(
                edit.old, edit.new
            )
            meant = joined([source[:start], self.expanded(change.pieces), source[stop:]])
            made = map(self._display.expand, (whole.text, "\n".join(lines)))
            return _difference(*made) == _difference(source, meant)
        return False

    def _typed(self, tokens: range) -> Typed | None:
        return self._display.typed(*self._span(tokens))

    def _span(self, tokens: range) -> tuple[int, int]:
        last = self._tokens[tokens[-1]]
        is_spelled_out = self._display.source.startswith(last.text, last.offset)
        return self._tokens[tokens[0]].offset, last.offset + (len(last.text) if is_spelled_out else 1)


def _trimmed(old: str, new: str) -> tuple[str, str, str]:
    """What both begin with, and each without its shared ends. Short ones stay whole."""
    if len(old) <= _LONGEST and "\n" not in old:
        return "", old, new
    olds, news = (re.findall(_WORD.pattern, text, re.DOTALL) for text in (old, new))
    start, olds, news = _without_shared_ends(olds, news)
    return "".join(start), "".join(olds), "".join(news)


def _without_shared_ends(old: list[str], new: list[str]) -> tuple[list[str], list[str], list[str]]:
    start = len(commonprefix([old, new]))
    end = len(commonprefix([old[start:][::-1], new[start:][::-1]]))
    return old[:start], old[start : len(old) - end], new[start : len(new) - end]


def _difference(old: str, new: str) -> tuple[list[str], list[str]]:
    seen = ([one.text for one in tokenize(text) if one.text not in words.UNSEEN] for text in (old, new))
    return _without_shared_ends(*seen)[1:]


def _widened(line: str, start: int, stop: int) -> tuple[int, int]:
    """Until it is more than a script, an argument or a digit, and stands just once in the line."""
    cuts = [found.start() for found in _WORD.finditer(line)] + [len(line)]
    while True:
        before, text, after = line[:start], line[start:stop], line[stop:]
        depth = len(re.findall(r"(?<!\\)\{", text)) - len(re.findall(r"(?<!\\)\}", text))
        is_a_part = _BEFORE_A_PART.search(f"{before}\0{text[:1]}") or depth < 0
        is_vague = line.count(text.strip()) != 1 or re.fullmatch(r"\s*\d*\s*", text)
        may_go_right = after and not _END.match(after)
        if before and (is_a_part or (is_vague and not may_go_right and not _START.search(before))):
            start = max(cut for cut in cuts if cut < start)
        elif after and (depth > 0 or (is_vague and may_go_right)):
            stop = min(cut for cut in cuts if cut > stop)
        else:
            return start, stop
