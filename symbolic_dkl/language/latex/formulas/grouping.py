"""Tokens to atoms: fences are paired, scripts attached, and numbers and names put together.

Faults are collected rather than raised, so that a whole display can be surveyed even where part of it is
no formula.
"""

from collections.abc import Sequence

from symbolic_dkl.core.syntax.parser import MAX_DEPTH
from symbolic_dkl.language.latex.errors import LatexError, Malformed, Unreadable
from symbolic_dkl.language.latex.formulas import names, symbols
from symbolic_dkl.language.latex.formulas.atoms import NAME, NUMBER, SEPARATORS, SIGNS, Atom, kinds, sole
from symbolic_dkl.language.latex.formulas.phrases import with_phrases
from symbolic_dkl.language.latex.tokens import Token

_BARS = ("|", r"\|")
_DIGITS = frozenset("0123456789")
_INFIX = {r"\over": r"\frac", r"\choose": r"\binom"}
_FONTS = {*symbols.DECORATIONS, *symbols.WORD_FONTS, *symbols.FONT_SWITCHES}
_TOO_DEEP = f"nesting is deeper than the limit of {MAX_DEPTH}"
_SIZES = symbols.OPENING_SIZES | symbols.CLOSING_SIZES


def grouped(tokens: Sequence[Token]) -> tuple[list[Atom], list[LatexError]]:
    grouper = _Grouper(tokens)
    try:
        atoms = level = grouper.until(())
        # Integrals nest without fences.
        for _ in range(MAX_DEPTH):
            level = [a for atom in level for inner in (*atom.parts, atom.sub, atom.sup) for a in inner or ()]
        if level:
            raise level[0].refusal(_TOO_DEEP)
    except Unreadable as too_deep:
        return [], [too_deep]
    return atoms, grouper.faults


class _Grouper:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens: list[Token] = []
        # The sizing command before the token at each position.
        self.sizes: dict[int, str] = {}
        for token in tokens:
            if token.text in _SIZES:
                self.sizes[len(self.tokens)] = token.text
            elif token.text not in symbols.INVISIBLE:
                self.tokens.append(Token(symbols.SYNONYMS.get(token.text, token.text), token.offset))
        self.typed = {token.offset: token.text for token in tokens}
        self.tokens.append(Token("", tokens[-1].offset if tokens else 0))
        self.position = self.depth = self.open_braces = 0
        self.faults: list[LatexError] = []

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def take(self) -> Token:
        token = self.next
        self.position += bool(token.text)
        return token

    def touches_last(self) -> bool:
        return self.next.offset == self.tokens[self.position - 1].offset + 1

    def closes(self, atoms: list[Atom]) -> bool:
        """Whether the next token is a closing fence. A bar is one after an operand."""
        size = self.sizes.get(self.position)
        if self.next.text in _BARS and size is None:
            return bool(atoms) and atoms[-1].kind not in (*SIGNS, *SEPARATORS, *symbols.ELEMENTARY, r"\cdot")
        return self.next.text in symbols.CLOSERS and size not in symbols.OPENING_SIZES

    def until(self, closers: tuple[str, ...]) -> list[Atom]:
        atoms: list[Atom] = []
        while text := self.next.text:
            if self.closes(atoms):
                if text in closers or (text == "}" and self.open_braces):
                    break
                if text not in _BARS:
                    if closers and "}" not in closers:
                        break
                    fault = Malformed if text == "}" else Unreadable
                    self.faults.append(fault(f"`{text}` closes nothing", self.take().offset))
                    continue
            if text in ("^", "_", "'"):
                self.script(atoms)
            elif atom := self.atom():
                atoms.append(atom)
        return with_phrases([names.with_marks(atom) for atom in atoms], self.faults)

    def script(self, atoms: list[Atom]) -> None:
        mark = self.take()
        if not atoms:
            atoms.append(Atom(mark.text, mark.offset))
        base = atoms[-1]
        if mark.text == "'":
            if base.kind == NAME and base.sup is None and not base.spelling.endswith("'" * 9):
                base.text, base.spelling = f"{base.text}_prime", f"{base.spelling}'"
            else:
                self.faults.append(Unreadable("only a name can have primes, and at most nine", mark.offset))
            return
        is_digit, script = self.next.text in _DIGITS, self.argument(mark)
        if is_digit and self.next.text in _DIGITS and self.touches_last():
            cause = "only the first digit is in the script: put braces around the number"
            self.faults.append(Unreadable(cause, mark.offset))
        side = "sup" if mark.text == "^" else "sub"
        if getattr(base, side) is not None:
            self.faults.append(Malformed(f"double {'super' if side == 'sup' else 'sub'}script", mark.offset))
        setattr(base, side, script)

    def argument(self, command: Token) -> list[Atom]:
        token = self.next
        if token.text in ("", "}", "^", "_", "&", "\\\\"):
            self.faults.append(Malformed(f"`{command.text}` lacks an argument", command.offset))
            return []
        if token.text in _DIGITS:
            return [Atom(NUMBER, token.offset, self.take().text)]
        atom = self.atom(unwrap=False)
        if atom and atom.kind in symbols.FENCES and atom.kind != "{":
            self.faults.append(Unreadable(f"the argument of `{command.text}` needs braces", token.offset))
        return [] if atom is None else atom.inside if atom.kind == "{" else [atom]

    def atom(self, *, unwrap: bool = True) -> Atom | None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable(_TOO_DEEP, self.next.offset)
        is_sized = self.sizes.get(self.position) in symbols.OPENING_SIZES
        token = self.take()
        atom: Atom | None
        if token.text in symbols.FENCES and (token.text != "." or is_sized):
            atom = self.braces(token) if token.text == "{" else self.group(token)
            atom = self.unwrapped(atom) if unwrap and atom.kind == "{" else atom
        elif token.text in _DIGITS or (token.text == "." and self.next.text in _DIGITS):
            atom = self.number(token)
        else:
            atom = names.letter(token) or self.command(token)
        self.depth -= 1
        return atom

    def group(self, opener: Token) -> Atom:
        kind, closers = symbols.FENCES[opener.text]
        atom = Atom(kind, opener.offset, parts=[self.until(closers)])
        if self.next.text in closers:
            atom.text = self.take().text
        else:
            fault = Malformed if kind in ("{", symbols.CASES) else Unreadable
            remark = " (a condition after a bar is outside the language)" if kind in _BARS else ""
            self.faults.append(fault(f"`{opener.text}` is not closed{remark}", opener.offset))
        if kind == "|" and (inner := sole(atom.inside, "|")) and inner.offset == opener.offset + 1:
            # ||x||
            return Atom(r"\|", opener.offset, parts=inner.parts) if opener.text == "|" else atom
        return atom

    def braces(self, opener: Token) -> Atom:
        font = symbols.FONT_SWITCHES.get(self.next.text)
        if font in symbols.WORD_FONTS:
            self.take()
            return Atom(
                "{", opener.offset, parts=[[names.word(Token(font, opener.offset), self.raw(opener))]]
            )
        self.position += font is not None
        self.open_braces += 1
        atom = self.group(opener)
        self.open_braces -= 1
        if font:
            atom.parts = [[names.decorated(Token(font, opener.offset), atom.inside)]]
        for at, infix in enumerate(atom.inside):
            if infix.kind in _INFIX:
                arguments = [atom.inside[:at], atom.inside[at + 1 :]]
                atom.parts = [[Atom(_INFIX[infix.kind], infix.offset, parts=arguments)]]
                break
        return atom

    def unwrapped(self, braces: Atom) -> Atom | None:
        """Braces around one atom change nothing, unless they keep two scripts apart."""
        if len(braces.inside) != 1:
            return braces if braces.inside or self.next.text in ("^", "_") else None
        atom = braces.inside[0]
        if self.next.text == "_" and atom.sub is not None:
            return names.with_label(atom) or braces
        return braces if self.next.text == "^" and atom.sup is not None else atom

    def raw(self, opener: Token) -> list[Token]:
        """The tokens up to the closing brace, as they were typed."""
        found: list[Token] = []
        depth = 1
        while (token := self.take()).text:
            depth += (token.text == "{") - (token.text == "}")
            if not depth:
                return found
            found.append(Token(self.typed.get(token.offset, token.text), token.offset))
        self.faults.append(Malformed("`{` is not closed", opener.offset))
        return found

    def raw_argument(self) -> list[Token]:
        first = self.take()
        return self.raw(first) if first.text == "{" else [first]

    def number(self, first: Token) -> Atom:
        digits, has_point = [first.text], first.text == "."
        while self.touches_last():
            if self.next.text == "." and not has_point and self.tokens[self.position + 1].text in _DIGITS:
                has_point = True
            elif self.next.text not in _DIGITS:
                break
            digits.append(self.take().text)
        return Atom(NUMBER, first.offset, "".join(digits))

    def command(self, token: Token) -> Atom | None:
        text = token.text
        if text in symbols.WORD_FONTS:
            self.position += self.next.text == "*"
            if self.next.text == "{" and self.tokens[self.position + 1].text in _FONTS:
                # \operatorname{\mathbb{E}}: the inner font decides.
                return self.atom()
            return names.word(token, self.raw_argument())
        if text in symbols.DECORATIONS:
            return names.decorated(token, self.argument(token))
        if text in symbols.WRAPPERS:
            return self.unwrapped(Atom("{", token.offset, parts=[self.argument(token)]))
        if text == r"\underset":
            below, base = self.argument(token), self.argument(token)
            if operator := sole(base, *symbols.BIG_OPERATORS):
                operator.sub = below
            return operator or Atom(text, token.offset)
        if text in symbols.ASIDES:
            self.position += self.next.text == "*"
            self.raw_argument()
            return None if text in (r"\hspace", r"\vphantom", r"\label") else Atom(text, token.offset)
        atom = Atom(text, token.offset, self.typed.get(token.offset, text))
        if text in (r"\frac", r"\binom"):
            atom.parts = [self.argument(token), self.argument(token)]
        elif text == r"\sqrt":
            degree = self.atom() if self.next.text == "[" else None
            atom.parts = [self.argument(token), *(degree.parts if degree else ())]
        elif text == r"\nabla" and self.next.text not in ("", "^", "_", "}", "(", "["):
            operand = self.argument(token)
            return names.gradient(operand[0], token) if kinds(operand) == [NAME] else atom
        return atom
