"""Separate the mathematics of a display from labels, tags, colours and other marks on it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from symbolic_dkl.language.latex.errors import Malformed
from symbolic_dkl.language.latex.layout.words import (
    ARROWS,
    GAPS,
    REMARK_SIGNS,
    ROW_ENDS,
    SIGNS,
    SIZES,
    SPACES,
    TEXTS,
    commands,
)
from symbolic_dkl.language.latex.tokens import Token

_LOOK_AHEAD = 64  # tokens, so that nested marks cost no more than their length
_LONGEST_TERM = 1000
_SILENT = commands(
    """notag nonumber qedhere qed displaystyle textstyle scriptstyle allowbreak nobreak strut mathstrut relax
    protect footnotemark small footnotesize scriptsize normalsize noindent
    negthinspace negmedspace negthickspace"""
)
_SILENT_WITH_OPTION = commands("MoveEqLeft displaybreak allowdisplaybreaks")
_SILENT_WITH_ARGUMENT = commands("label color phantom hphantom vphantom vspace noalign index")
_WRAPPERS = commands(
    "lefteqn shoveleft shoveright smash mathclap mathllap mathrlap ensuremath textcolor mathcolor Aboxed"
    " eqalign eqalignno displaylines"
)
_BRACES = commands("underbrace overbrace underbracket overbracket")
_STACKS = commands("overset underset stackrel")
_TAKE_ONE_TOKEN = commands("frac tfrac dfrac binom sqrt") | set("^_")
_THIN = re.compile(r"-|0?\.\d+e[mx]|\d(?:\.\d+)?(?:pt|mu)|[0-2](?:\.\d+)?mm")
_UPRIGHT_WORDS = re.compile(r"\{(?:~|\\[ ,;])*(?:\(\w\w|a\.[se]|w\.[hp]|(?:for|if|and|where|by|with)[~\\}])")
_BLANK = SPACES | GAPS | _SILENT | {"&", "\\\\"}
_BEFORE_SUMMAND = SIGNS | set("+([{")
_AFTER_SUMMAND = SIGNS | set("+-)]},.") | commands("right label tag")
_END_OF_PROOF = commands("square blacksquare Box BlackBox")
_TABLES = {f"\\begin{{{name}}}" for name in ("array", "cases", "dcases")}
_OPENING = _BLANK | commands("left { lbrace") | {"."}
_CLOSING = _BLANK | set(".,;")
_ROWS = ("aligned", "split", "gathered", "multlined", "alignedat", "lgathered", "rgathered")
_ROWS_EDGES = {f"\\{edge}{{{name}}}" for edge in ("begin", "end") for name in _ROWS}


def partners(tokens: Sequence[Token]) -> dict[int, int]:
    r"""Where each `{` and `\begin` closes."""
    found, unclosed = {}, list[int]()
    for i, token in enumerate(tokens):
        if token.text == "{" or token.text.startswith("\\begin{"):
            unclosed.append(i)
        elif token.text == "}" or token.text.startswith("\\end{"):
            opening = "{" if token.text == "}" else token.text.replace("end", "begin", 1)
            if not unclosed:
                raise Malformed(f"{token.text} has no {opening} before it", token.offset)
            if tokens[unclosed[-1]].text != opening:
                break
            found[unclosed.pop()] = i
    if unclosed:
        raise Malformed(f"{tokens[unclosed[-1]].text} is never closed", tokens[unclosed[-1]].offset)
    return found


def require_paired_sizes(tokens: Sequence[Token]) -> None:
    unclosed = []
    for token in tokens:
        if token.text == r"\left":
            unclosed.append(token)
        elif token.text == r"\right":
            if not unclosed:
                raise Malformed(r"\right has no \left before it", token.offset)
            unclosed.pop()
    if unclosed:
        raise Malformed(r"\left has no \right", unclosed[-1].offset)


@dataclass
class Marked:
    """The tokens that remain, and what was taken out of them that may bear on the meaning."""

    tokens: list[Token] = field(default_factory=list)
    tags: list[tuple[int, Sequence[Token]]] = field(default_factory=list)
    intertexts: list[tuple[int, Sequence[Token]]] = field(default_factory=list)
    brace_labels: list[tuple[Sequence[Token], Sequence[Token]]] = field(default_factory=list)  # term, label
    sign_labels: dict[int, list[Token]] = field(default_factory=dict)  # by the offset of the sign


def unmark(tokens: Sequence[Token]) -> Marked:
    require_paired_sizes(tokens)
    return _Unmarker(tokens).run()


class _Unmarker:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.closes = partners(tokens)
        self.marked = Marked()
        self.skips: dict[int, int] = {}  # stretches ahead that belong to a mark already handled
        self.inside_until = -1  # the end of the `cases` or matrix that we are in

    def run(self) -> Marked:
        i = 0
        while i < len(self.tokens):
            i = self.skips[i] if i in self.skips else self.take(i)
        return self.marked

    def text(self, i: int) -> str:
        return self.tokens[i].text if 0 <= i < len(self.tokens) else ""

    def ahead(self, i: int) -> str:
        return "".join(token.text for token in self.tokens[i : i + 12])

    def after_argument(self, i: int, command: int) -> int:
        if self.text(i) in ("", "}", "&", "\\\\") or self.text(i).startswith("\\end{"):
            raise Malformed(f"{self.text(command)} lacks an argument", self.tokens[command].offset)
        return self.closes.get(i, i) + 1

    def after_option(self, i: int) -> int:
        if self.text(i) == "[":
            for j in range(i + 1, i + 24):
                if self.text(j) == "]":
                    return j + 1
                if self.text(j) in ("{", "}") or self.text(j).startswith(("\\begin{", "\\end{")):
                    break
        return i

    def content(self, start: int, end: int) -> Sequence[Token]:
        return self.tokens[start + 1 : end - 1] if self.text(start) == "{" else self.tokens[start:end]

    def unwrap(self, start: int) -> int:
        if self.text(start) != "{":
            return start
        self.skips[self.closes[start]] = self.closes[start] + 1
        return start + 1

    def holds(self, start: int, wanted: frozenset[str]) -> bool:
        """Whether the argument at `start` has such a token outside its inner groups."""
        if self.text(start) != "{":
            return self.text(start) in wanted
        i = start + 1
        while i < self.closes[start] and self.text(i) not in wanted:
            i = self.closes.get(i, i) + 1
        return i < self.closes[start]

    def take(self, i: int) -> int:
        """Handle the token at `i`, and say where to go on."""
        token, kept = self.tokens[i], self.marked.tokens
        text, previous = token.text, kept[-1].text if kept else ""
        start = i + 1 + (self.text(i + 1) == "*")
        if text in _SILENT:
            return i + 1
        if text in SIZES and self.text(i + 1) == ".":
            return i + 2
        if text in (r"\eqno", r"\leqno") or (text in _END_OF_PROOF and self.is_last(i + 1)):
            return len(self.tokens)
        if text == r"\rule":
            return self.after_argument(self.after_argument(self.after_option(i + 1), i), i)
        if text in _SILENT_WITH_OPTION:
            return self.after_option(i + 1)
        if text in _SILENT_WITH_ARGUMENT:
            return self.after_argument(self.after_option(start), i)
        if text in (r"\hspace", r"\mspace"):
            end = self.after_argument(start, i)
            thin = _THIN.match("".join(part.text for part in self.content(start, end)))
            kept.append(Token(r"\," if thin else r"\quad", token.offset))
            return end
        if text == r"\mathrm" and _UPRIGHT_WORDS.match(self.ahead(i + 1)):
            token, text = Token(r"\text", token.offset), r"\text"
        if self.text(i + 1) == "." and text.isalpha():
            short = next((short for short in REMARK_SIGNS if self.ahead(i).startswith(short)), None)
            if short:
                kept.append(Token(short, token.offset))
                return i + len(short)
        if text in (r"\tag", r"\intertext", r"\shortintertext", r"\footnote"):
            end = self.after_argument(start, i)
            found = self.marked.intertexts if "intertext" in text else self.marked.tags
            found.append((token.offset, self.content(start, end)))
            if "intertext" in text:
                kept.append(Token("\\\\", token.offset))
            return end
        if text in TEXTS and self.text(i + 1) == "{":
            kept += [token, *self.tokens[i + 1 : self.closes[i + 1] + 1]]
            return self.closes[i + 1] + 1
        if text in _WRAPPERS or text == r"\boxed":
            start = self.after_option(i + 1)
            start = self.after_argument(start, i) if text.endswith("color") else start
            end = self.after_argument(start, i)
            whole = text != r"\boxed" or self.holds(start, SIGNS) or self.is_summand(end)
            grouped = previous in _TAKE_ONE_TOKEN or not whole
            return start if grouped else self.unwrap(start)
        if text in _BRACES:
            return self.take_brace(i)
        if text in _STACKS:
            return self.take_stack(i)
        if text == r"\buildrel":
            over = next((j for j in range(i, i + _LOOK_AHEAD) if self.text(j) == r"\over"), None)
            if over is not None and self.text(over + 1):
                sign = self.tokens[self.unwrap(over + 1)]
                self.marked.sign_labels.setdefault(sign.offset, []).extend(self.tokens[i + 1 : over])
                return self.unwrap(over + 1)
        if text == r"\mathrel" and self.holds(i + 1, SIGNS - {text}):
            return self.unwrap(i + 1)
        if text == "{" and self.is_bare_relation(i, previous):
            return self.unwrap(i)
        if i > self.inside_until and self.is_a_table_of_relations(i):
            return self.unwrap_table(i)
        if i > self.inside_until:
            if text in _ROWS_EDGES:
                end = self.after_option(i + 1) if self.text(i + 2) in ("t", "b", "c") else i + 1
                end = end if text.startswith(r"\begin") else i + 1
                return self.after_argument(end, i) if text == r"\begin{alignedat}" else end
            if text.startswith("\\begin{"):
                self.inside_until = self.closes[i]
        if text in ROW_ENDS:
            kept.append(Token("\\\\", token.offset))
            # As in amsmath, a bracket after a blank opens the next row.
            touches = self.text(start) == "[" and self.tokens[start].offset <= token.offset + start - i + 1
            return self.after_option(start) if touches or self.is_length(start) else start
        kept.append(token)
        return i + 1

    def is_last(self, i: int) -> bool:
        rest = self.tokens[i : i + _LOOK_AHEAD]
        return len(rest) < _LOOK_AHEAD and all(token.text in _CLOSING for token in rest)

    def is_a_table_of_relations(self, i: int) -> bool:
        """An `array` or `cases` that is all of the display, and has a relation."""
        if self.text(i) not in _TABLES or not all(
            t.text in _OPENING for t in self.marked.tokens[:_LOOK_AHEAD]
        ):
            return False
        end = self.closes[i] + 1
        end += 2 * (self.text(end) == r"\right")
        end = self.after_argument(end + 1, end) if self.text(end) == r"\label" else end
        return self.is_last(end) and any(token.text in SIGNS for token in self.tokens[i : self.closes[i]])

    def unwrap_table(self, i: int) -> int:
        self.marked.tokens.clear()
        self.skips[self.closes[i]] = len(self.tokens)
        start = self.after_option(i + 1) if self.text(i) == r"\begin{array}" else i + 1
        return self.after_argument(start, i) if self.text(i) == r"\begin{array}" else start

    def is_length(self, i: int) -> bool:
        end = self.after_option(i)
        unit = self.text(end - 3) + self.text(end - 2)
        return end > i and unit in ("pt", "em", "ex", "mm", "cm") and self.text(end - 4).isdigit()

    def is_bare_relation(self, i: int, previous: str) -> bool:
        r"""As `{\color{red} a \le b}` or `{=}`: braces that are no command's argument."""
        free = previous in SIGNS | SPACES | {"", "&", "\\\\", ")", r"\quad"} or previous.isalnum()
        takes_argument = previous in (r"\mathrel", r"\xrightarrow", r"\xleftarrow")
        is_whole = self.text(i + 1) == r"\color" or self.holds(i, SIGNS | _STACKS | _ROWS_EDGES)
        return free and not takes_argument and is_whole

    def take_brace(self, i: int) -> int:
        start = self.after_option(self.after_option(i + 1))
        end = self.after_argument(start, i)
        if self.text(end) == ("_" if "under" in self.text(i) else "^"):
            label = end + 1 + (self.text(end + 1) in TEXTS | commands("mathclap substack mathrm"))
            self.skips[end] = self.after_argument(label, i)
            term = self.content(start, end) if end - start < _LONGEST_TERM else ()
            if label_tokens := self.content(end + 1, self.skips[end]):
                self.marked.brace_labels.append((term, label_tokens))
        return self.unwrap(start) if self.is_summand(self.skips.get(end, end)) else start

    def is_summand(self, end: int) -> bool:
        """Whether what comes next, up to `end`, means the same with brackets around it and without."""
        last = (token.text for token in reversed(self.marked.tokens[-_LOOK_AHEAD:]))
        ahead = (token.text for token in self.tokens[end : end + _LOOK_AHEAD])
        before, after = (next((t for t in texts if t not in _BLANK), "=") for texts in (last, ahead))
        return before in _BEFORE_SUMMAND and after in _AFTER_SUMMAND

    def take_stack(self, i: int) -> int:
        start = self.after_argument(i + 1, i)
        end = self.after_argument(start, i)
        base = self.tokens[start : min(end, start + _LOOK_AHEAD)]
        signs = [token for token in base if token.text not in SPACES and token.text not in "{}:"]
        alone = len(signs) <= 2 or signs[0].text in _STACKS
        if len(base) < end - start or not signs or not alone or signs[-1].text not in SIGNS | ARROWS:
            self.marked.tokens.append(self.tokens[i])
            return i + 1
        self.marked.sign_labels.setdefault(signs[-1].offset, []).extend(self.content(i + 1, start))
        return self.unwrap(start)
