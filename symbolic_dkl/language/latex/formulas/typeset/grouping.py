"""Tokens to atoms: fences are paired, scripts attached, and numbers and names put together."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbolic_dkl.core.syntax.parser import MAX_DEPTH
from symbolic_dkl.language.latex.errors import Malformed, Unbalanced, Unreadable
from symbolic_dkl.language.latex.formulas.typeset import bars, names, symbols
from symbolic_dkl.language.latex.formulas.typeset.atoms import (
    COMMAND,
    NAME,
    NUMBER,
    UNKNOWN,
    Atom,
    Atoms,
    holds,
    kinds,
    sole,
)
from symbolic_dkl.language.latex.formulas.typeset.phrases import with_phrases
from symbolic_dkl.language.latex.tokens import Token

TOO_DEEP = f"nesting is deeper than the limit of {MAX_DEPTH}"
_DIGITS = frozenset("0123456789")
_STRUCK = {("1", "1"), *(("I", letter) for letter in "ENPR")}
_INFIX = {r"\over": r"\frac", r"\choose": r"\binom"}
_FONTS = {*symbols.FONTS, *symbols.WORD_FONTS, *symbols.FONT_SWITCHES}
_ROLES = {
    **dict.fromkeys(symbols.OPENING_SIZES, bars.OPENS),
    **dict.fromkeys(symbols.CLOSING_SIZES, bars.CLOSES),
    **dict.fromkeys(symbols.MIDDLE_SIZES, bars.SEPARATES),
}


def grouped(tokens: Sequence[Token]) -> Atoms:
    atoms = level = _Grouper(tokens).whole()
    # Bars and integrals nest without recursion.
    for _ in range(MAX_DEPTH):
        level = [a for atom in level for inner in (*atom.parts, atom.sub, atom.sup) for a in inner or ()]
        if not level:
            return atoms
    raise level[0].refusal(TOO_DEEP)


def _outside_text(tokens: Sequence[Token]) -> Iterator[Token]:
    r"""`\text{if $x$ is}` as `\text{if} x \text{is}`, and `\mathrm{x_i}` as `\mathrm{x}_i`."""
    depth = 0
    # For each text that we are in: its command, the depth inside it, and whether `$` has left it for now.
    texts: list[tuple[Token, int, bool]] = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        depth += token.text == "{"
        if token.text == "{" and before and before.text in symbols.WORD_FONTS:
            texts.append((before, depth, False))
        depth -= token.text == "}"
        font, inside, is_left = texts[-1] if texts else (token, -1, False)
        leaves = token.text in ("_", "^") and font.text not in symbols.PROSE and not is_left
        if not texts:
            yield from [token] * (token.text != "$")
        elif depth < inside:
            texts.pop()
            yield from [] if is_left else [token]
        elif depth == inside and (leaves or token.text in ("$", r"\(", r"\)")):
            texts[-1] = font, inside, not is_left
            yield from (Token(text, token.offset) for text in ((font.text, "{") if is_left else ("}",)))
            yield from [token] if leaves else []
        elif token.text != "$":
            yield token


def _with_double_strokes(tokens: Sequence[Token]) -> Sequence[Token]:
    r"""`1\!\!1` and `{\rm I\!E}` are made by hand to look like `\mathbb{1}` and `\mathbb{E}`."""
    found: list[Token] = []
    for token in tokens:
        start = len(found)
        while start and found[start - 1].text == r"\!":
            start -= 1
        if 0 < start < len(found) and (found[start - 1].text, token.text) in _STRUCK:
            is_upright = start > 1 and found[start - 2].text == r"\rm"
            found[start - 1 - is_upright :] = [Token(r"\mathbb", found[start - 1].offset)]
        found.append(token)
    return found


class _Grouper:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens: list[Token] = []
        self.typed: list[str] = []
        # The role that a sizing command gives to the token at each position.
        self.roles: dict[int, str] = {}
        for token in _outside_text(_with_double_strokes(tokens)):
            if token.text in _ROLES:
                self.roles[len(self.tokens)] = _ROLES[token.text]
            elif token.text not in symbols.INVISIBLE:
                role, text = self.roles.get(len(self.tokens)), symbols.SYNONYMS.get(token.text, token.text)
                if role and text in ("<", ">"):
                    text = r"\langle" if text == "<" else r"\rangle"
                self.tokens.append(Token(text, token.offset))
                self.typed.append(token.text)
        self.tokens.append(Token("", tokens[-1].offset if tokens else 0))
        self.position = self.depth = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def take(self) -> Token:
        token = self.next
        self.position += bool(token.text)
        return token

    def touches_last(self) -> bool:
        return self.next.offset == self.tokens[self.position - 1].offset + 1

    def whole(self) -> Atoms:
        atoms = self.level()
        if text := self.next.text:
            raise (Unbalanced if text in symbols.CLOSERS - {"}"} else Malformed)(
                f"`{text}` closes nothing", self.next.offset
            )
        return atoms

    def level(self, *, to_a_sized_fence: bool = False) -> Atoms:
        """The atoms up to a closing fence."""
        atoms: Atoms = []
        while (text := self.next.text) and text not in symbols.CLOSERS and not text.startswith(r"\end{"):
            if (
                to_a_sized_fence
                and self.roles.get(self.position) == bars.CLOSES
                and (text == "." or not self.has_open_bar(atoms))
            ):
                break
            if text in ("^", "_", "'"):
                self.script(atoms)
            else:
                atoms += self.atoms()
        if holds(atoms, symbols.BARS):
            if (found := bars.paired(atoms)) is None:
                bar = next(atom for atom in atoms if atom.kind in symbols.BARS and not atom.parts)
                raise Unreadable("the bars cannot be paired", bar.offset)
            atoms = found
        return self.finished(atoms)

    def has_open_bar(self, atoms: Atoms) -> bool:
        roles = [atom.font for atom in atoms if atom.kind in symbols.BARS]
        return roles.count(bars.OPENS) > roles.count(bars.CLOSES)

    def finished(self, atoms: Atoms, depth: int = 0) -> Atoms:
        if depth > MAX_DEPTH:
            raise atoms[0].refusal(TOO_DEEP)
        for atom in atoms:
            if atom.kind in symbols.BARS or atom.kind == symbols.EVALUATED:
                atom.parts = [self.finished(atom.inside, depth + 1)]
        for at, infix in enumerate(atoms):
            if infix.kind in _INFIX:
                sides = [self.finished(side, depth + 1) for side in (atoms[:at], atoms[at + 1 :]) if side]
                if len(sides) == 2:
                    return [Atom(_INFIX[infix.kind], infix.offset, parts=sides)]
        return with_phrases([names.with_marks(atom) for atom in atoms])

    def script(self, atoms: Atoms) -> None:
        mark = self.take()
        if not atoms:
            # The prime of `x^{'}`.
            atoms.append(Atom(r"\prime" if mark.text == "'" else "{", mark.offset, "}", parts=[[]]))
            if mark.text == "'":
                return
        base = atoms[-1]
        if mark.text == "'":
            if base.kind == r"\prime" and not base.has_scripts:
                atoms.append(Atom(r"\prime", mark.offset))
            elif base.kind == NAME and base.sup is None and len(base.text) < 100:
                base.text = base.root = f"{base.text}_prime"
                base.spelling += "'"
            else:
                base.sup = [*(base.sup or []), Atom(r"\prime", mark.offset)]
            return
        is_digit, script = self.next.text in _DIGITS, self.argument(mark)
        if is_digit and self.next.text in _DIGITS and self.touches_last():
            raise Unreadable(
                "only the first digit is in the script: put braces around the number", mark.offset
            )
        side = "sup" if mark.text == "^" else "sub"
        if (earlier := getattr(base, side)) is not None and set(kinds(earlier)) != {r"\prime"}:
            raise Malformed(f"double {'super' if side == 'sup' else 'sub'}script", mark.offset)
        setattr(base, side, [*(earlier or []), *script] or None)

    def argument(self, command: Token) -> Atoms:
        token = self.next
        if token.text in ("", "}", "^", "_", "&", "\\\\"):
            raise Malformed(f"`{command.text}` lacks an argument", command.offset)
        if token.text in _DIGITS:
            return [Atom(NUMBER, token.offset, self.take().text)]
        if token.text != "{" and (token.text in (*symbols.FENCES, *symbols.CLOSERS, *symbols.BARS)):
            raise Unreadable(f"the argument of `{command.text}` needs braces", token.offset)
        found = self.atoms(unwrap=False)
        while inner := sole(found, "{"):
            found = inner.inside
        return found

    def atoms(self, *, unwrap: bool = True) -> Atoms:
        """What the next token starts: mostly one atom."""
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable(TOO_DEEP, self.next.offset)
        role, typed = self.roles.get(self.position), self.typed[self.position]
        token = self.take()
        if atom := names.letter(token):
            found = [atom]
        elif token.text == "{":
            found = self.unwrapped(self.braces(token)) if unwrap else [self.braces(token)]
        elif token.text in symbols.FENCES:
            found = [self.group(token, is_sized=role == bars.OPENS)]
        elif token.text in symbols.BARS:
            kind, side = symbols.BARS[token.text]
            found = [Atom(kind, token.offset, font=role or ("", bars.OPENS, bars.CLOSES)[side])]
        elif token.text == "." and role:
            found = []
        elif token.text in _DIGITS or (token.text == "." and self.next.text in _DIGITS):
            found = [self.number(token)]
        elif token.text.startswith(r"\begin{"):
            found = [self.environment(token)]
        else:
            found = self.command(token, typed)
        self.depth -= 1
        return found

    def group(self, opener: Token, *, is_sized: bool = False) -> Atom:
        kind, closers = symbols.FENCES[opener.text]
        atom = Atom(kind, opener.offset, parts=[self.level(to_a_sized_fence=is_sized and kind == r"\{")])
        if self.next.text == "." and (table := sole(atom.inside, symbols.MATRIX)):
            self.take()
            return replace(table, kind=symbols.CASES)
        if self.next.text not in closers:
            if kind == "{" and self.next.text in symbols.CLOSERS:
                raise Unbalanced(f"`{self.next.text}` closes nothing", self.next.offset)
            raise (Malformed if kind == "{" else Unbalanced)(f"`{opener.text}` is not closed", opener.offset)
        atom.text = self.take().text
        return atom

    def environment(self, opener: Token) -> Atom:
        name = opener.text[len(r"\begin{") : -1]
        if name in ("array", "subarray") and self.next.text == "{":
            self.raw_argument()
        atom = Atom(symbols.CASES if "cases" in name else symbols.MATRIX, opener.offset, name)
        atom.parts = [self.level()]
        if self.next.text in symbols.CLOSERS - {"}"}:
            raise Unbalanced(f"`{self.next.text}` closes nothing", self.next.offset)
        if self.take().text != rf"\end{{{name}}}":
            raise Malformed(f"`{opener.text}` is not closed", opener.offset)
        return replace(atom, kind="{", text="}") if name == "subarray" else atom

    def braces(self, opener: Token) -> Atom:
        font = symbols.FONT_SWITCHES.get(self.next.text)
        self.position += font is not None
        if font in symbols.WORD_FONTS:
            return Atom(
                "{", opener.offset, "}", parts=[self.word(Token(font, opener.offset), self.raw(opener))]
            )
        atom = self.group(opener)
        if font:
            atom.parts = [names.in_font(Token(font, opener.offset), atom.inside)]
        return atom

    def unwrapped(self, braces: Atom) -> Atoms:
        """Braces are not typeset, so they change nothing, unless they carry a script or hold a sum."""
        inside, script = braces.inside, self.next.text if self.next.text in ("^", "_") else ""
        if not script:
            return [braces] if holds(inside[1:], ("+", "-", "/", *symbols.BIG_OPERATORS)) else inside
        if not inside or (len(inside) > 1 and inside[-1].kind not in (*symbols.FENCES, *symbols.BARS)):
            return [braces]
        return [braces] if getattr(inside[-1], "sup" if script == "^" else "sub") is not None else inside

    def raw(self, opener: Token) -> list[Token]:
        """The tokens up to the closing brace, as they were typed."""
        found: list[Token] = []
        depth = 1
        while (token := self.take()).text:
            depth += (token.text == "{") - (token.text == "}")
            if not depth:
                return found
            found.append(Token(self.typed[self.position - 1], token.offset))
        raise Malformed("`{` is not closed", opener.offset)

    def raw_argument(self) -> list[Token]:
        first = self.take()
        return self.raw(first) if first.text == "{" else [first]

    def word(self, font: Token, tokens: list[Token]) -> Atoms:
        atom = names.word(font, tokens)
        return [Atom(atom.text, atom.offset)] if atom.text in (",", ".", ";") else [atom] * bool(atom.text)

    def number(self, first: Token) -> Atom:
        digits, has_point = [first.text], first.text == "."
        while self.touches_last():
            if self.next.text == "." and not has_point and self.tokens[self.position + 1].text in _DIGITS:
                has_point = True
            elif self.next.text not in _DIGITS:
                break
            digits.append(self.take().text)
        while not has_point and (count := self.thousands()):
            digits += [self.take().text for _ in range(count)][-3:]
        return Atom(NUMBER, first.offset, "".join(digits))

    def thousands(self) -> int:
        r"""How many tokens the `{,}000` or `\,000` that comes next has."""
        ahead = "".join(token.text[:1] for token in self.tokens[self.position : self.position + 7])
        found = re.match(r"(?:\{,\}\d{3}|0\d\d)(?!\d)", ahead)
        return found.end() if found else 0

    def command(self, token: Token, typed: str) -> Atoms:
        text = token.text
        if text in symbols.WORD_FONTS:
            self.position += self.next.text == "*"
            if self.next.text == "{" and self.tokens[self.position + 1].text in _FONTS:
                # \operatorname{\mathbb{E}}: the inner font decides.
                return self.atoms()
            return self.word(token, self.raw_argument())
        if text in symbols.FONTS:
            return self.unwrapped(
                Atom("{", token.offset, "}", parts=[names.in_font(token, self.argument(token))])
            )
        if text in symbols.ACCENTS:
            return [names.accented(token, self.argument(token))]
        if text in symbols.WRAPPERS or text in symbols.BRACES:
            braces = Atom("{", token.offset, "}", parts=[self.argument(token)])
            if text in symbols.BRACES and self.next.text == ("_" if "under" in text else "^"):
                self.argument(self.take())
            return self.unwrapped(braces)
        if text in (r"\underset", r"\overset", r"\stackrel"):
            return self.stacked(token)
        if text in symbols.ASIDES:
            self.position += self.next.text == "*"
            self.raw_argument()
            return []
        if text in symbols.NAMED_OPERATORS:
            return [names.name(text[1:], token.offset, text, r"\operatorname")]
        atom = Atom(text, token.offset, typed)
        if text in (r"\frac", r"\binom"):
            atom.parts = [self.argument(token), self.argument(token)]
        elif text in (r"\sqrt", r"\xrightarrow", r"\xleftarrow"):
            option = self.atoms() if self.next.text == "[" else []
            atom.parts = [self.argument(token), *(option[0].parts if option else ())]
        elif text[1:].isalpha() and text[0] == "\\" and text not in symbols.KNOWN and text != r"\not":
            return [self.unknown(token)]
        elif text.isalpha():
            return [names.name(text, token.offset, text)]
        return [atom]

    def unknown(self, command: Token) -> Atom:
        parts = []
        while self.next.text == "{":
            parts.append(self.argument(command))
        if any(parts):
            return Atom(COMMAND, command.offset, command.text, font=UNKNOWN, parts=parts)
        return names.name(f"{command.text[1:]}_macro", command.offset, command.text, UNKNOWN)

    def stacked(self, command: Token) -> Atoms:
        mark, base = self.argument(command), self.argument(command)
        side = "sub" if command.text == r"\underset" else "sup"
        if len(base) != 1 or getattr(base[0], side) is not None:
            return [Atom(COMMAND, command.offset, command.text, parts=[mark, base])]
        setattr(base[0], side, mark)
        return base
