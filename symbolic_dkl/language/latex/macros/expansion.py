"""The textual expansion of macros, with the definitions, groups and conditionals that govern it."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import ClassVar

from symbolic_dkl.language.latex.errors import LatexError, Malformed, Unreadable
from symbolic_dkl.language.latex.macros import choices, conditionals, library, numbers, primitives
from symbolic_dkl.language.latex.macros.definitions import DEFINERS, defined_in, definitions
from symbolic_dkl.language.latex.macros.drawing import (
    BOXES,
    DRAWS,
    SPACES,
    in_letters,
    skip_dimension,
    symbol_for,
)
from symbolic_dkl.language.latex.macros.machine import (
    Changing,
    Machine,
    Primitive,
    Runaway,
    Undecided,
    made_by,
)
from symbolic_dkl.language.latex.macros.meanings import (
    Macro,
    Macros,
    Meaning,
    Opaque,
    Register,
    alike,
    is_standard,
)
from symbolic_dkl.language.latex.places import Source
from symbolic_dkl.language.latex.stream import FORMULA_END, Call, Piece, lex, spaced, spelled

# Tells the caller to forget the last pieces that it was handed, as many as this one's depth.
RETRACTION = "\0back"
# How an environment that the draft defines is handed out, before what it expands to.
OWN_BEGIN = r"\begin{@"
_LIBRARY = "LaTeX"
_MAX_DOUBTED = 1000
_SILENT = re.compile(
    r"\\(?:relax|protect(?:ed)?|xspace|long|outer|ignorespaces(?:afterend)?|noexpand|nonscript|allowbreak"
    r"|delimsize|makeat(?:letter|other)|global|begingroup|endgroup)"
)
# However a draft redraws these, they keep their meaning: the first in prose, and the second everywhere.
_STRUCTURE = re.compile(
    r"\\(?:chapter|(?:sub)*section|(?:sub)?paragraph|item|caption|footnote|(?:eq|[cC]|auto)?ref|cite[pt]?"
    r"|(?:sp)?newtheorem|declaretheorem|maketitle|par|usepackage|input)"
)
_FIXED = re.compile(
    r"\\(?:label|qed|left|right|\\|(?:end)?(?:equation|align|gather|multline|eqnarray|document)\*?)"
)
_TEXT = re.compile(r"\\(?:text(?:rm|it|bf|sf|normal|up|sc|tt)?|[mh]box|tag|(?:short)?intertext|footnote)")
_CELLS = re.compile(r"alignment|\\end\{(?!@).*(?:ed|ed?at|cases|matrix|array|split|tabular.?)\*?\}")
_HOOKS = re.compile(r"\\(?:every(?:math|display|par)|(?:At|Before|After)(?:Begin|End)Environment|AddToHook)")
# These take a macro as one argument before it is expanded: \frac\half x is not \frac1/2x.
_ARGUMENTS = {
    f"\\{name}": count
    for count, names in (
        (2, "frac dfrac tfrac cfrac nicefrac sfrac binom dbinom tbinom overset underset stackrel"),
        (1, "sqrt hat bar tilde vec dot ddot check widehat widetilde underline underbrace overbrace boxed"),
        (1, "mathbf mathrm mathit mathsf mathcal mathbb boldsymbol bm text operatorname phantom tag label"),
    )
    for name in names.split()
}


class Expander(Machine):
    """Hands out the pieces of one file that are left when macros have done their work."""

    primitives: ClassVar[dict[str, Primitive]] = {
        **primitives.PRIMITIVES,
        **choices.PRIMITIVES,
        **numbers.PRIMITIVES,
        **dict.fromkeys((r"\else", r"\or", r"\fi"), conditionals.end),
        r"\unless": conditionals.begin,
    }

    def __init__(self, pieces: Iterable[Piece], macros: Macros, *, markdown: bool = False) -> None:
        super().__init__(pieces, macros)
        self.markdown = markdown
        # Whether definitions may not hold, as when the file is read in a branch that TeX may not take.
        self.doubtful = False
        # The commands that this file cannot redefine.
        self.leaves: Callable[[str], object] = lambda name: False
        # The last piece that was taken, which is the place of an error.
        self.last = Piece(" ", Source("", ""), 0, 0)
        self._previous, self._is_global, self._in_expl = "", False, False

    @property
    def is_sure(self) -> bool:
        return not (self.doubtful or self.undecided)

    def enter(self, *, formula: bool) -> None:
        if formula != self.in_formula:
            self.in_formula = self.in_math = formula
            self.modes = []

    def meaning(self, piece: Piece) -> Meaning:
        meaning = None if piece.literal else self.macros.get(piece.text)
        return None if meaning and not self.in_formula and _STRUCTURE.fullmatch(piece.text) else meaning

    def primitive(self, piece: Piece) -> Primitive | None:
        if found := self.primitives.get(piece.text):
            return found
        opens = piece.text.startswith(r"\if") and conditionals.opens_conditional(piece.text, self.stream)
        return conditionals.begin if opens else None

    def next(self) -> Piece | None:
        """The next piece, or None at the end. After a LatexError the reading can go on."""
        while piece := self.stream.take():
            if not piece.is_blank:
                self.last = piece
                if piece.text[0] != "\\":
                    self._character(piece)
                elif not (piece := self._command(piece)):
                    continue
                self._previous = self._previous if piece.text == "*" else piece.text
                self._is_global = False
            if piece.text == RETRACTION:
                self.handed_out -= piece.depth
            elif piece.text[0] != "%":
                self.handed_out += 1
            return piece
        return None

    def _character(self, piece: Piece) -> None:
        text, previous = piece.text, self._previous
        if text == "{" and not piece.literal:
            may_be_argument = previous[:1] in ("\\", "}", "]") and not previous.startswith(r"\end{")
            self.macros.open("}", doubtful=may_be_argument and not self.in_formula)
            if self.in_formula:
                self.modes.append(self.in_math)
                self.in_math &= not _TEXT.fullmatch(previous)
        elif text == "}" and not piece.literal:
            self.macros.close("}")
            self.in_math = self.modes.pop() if self.modes else self.in_math
        elif text == "$" and self.modes:
            self.in_math = not self.in_math
        elif text == "&":
            self._next_cell()
        elif text == "\ufffd" and self.in_math:
            raise Unreadable("a character is not in UTF-8: save the file as UTF-8")

    def _next_cell(self) -> None:
        if _CELLS.fullmatch(closer := self.macros.innermost):
            self.macros.close(closer)
            self.macros.open(closer)

    def _command(self, piece: Piece) -> Piece | None:
        """What is left of it for the caller."""
        is_macro = isinstance(self.meaning(piece), Macro) or piece.text in self.primitives
        use = self.begin_call(piece) if is_macro else piece
        try:
            if self.expand_once(use):
                return None
            return self._execute(piece)
        except Undecided as error:
            return self._give_up(use, error)
        except Malformed as error:
            call = use.origin
            if isinstance(error, Runaway) and call:
                self._abandon(call)
                if call.is_murky:
                    if isinstance(macro := self.meaning(call.use), Macro) and not macro.is_built_in:
                        # Each further use would cost as much.
                        self.macros.define(call.use.text, Opaque(str(error), macro.body), everywhere=True)
                    return self._give_up(use, Undecided(str(error)))
            elif not (self.in_formula or piece.text in DEFINERS or r"\fi" in str(error)):
                # Prose is not checked, and a macro may be named there without being used.
                return None
            elif call and (call.is_murky or (piece.text in DEFINERS and not self.in_formula)):
                return self._give_up(use, Undecided(str(error)))
            raise

    def _abandon(self, call: Call) -> None:
        """Drop what is left of its expansion. Whatever that may have defined is opaque."""
        self._doubt(call.use, self.stream.drop(call.rest))
        self.end_branches(call.branches)
        self.macros.close_to(call.groups if call.in_formula == self.in_formula else self.macros.depth)

    def _give_up(self, use: Piece, error: Undecided) -> Piece | None:
        """In a formula, the whole call becomes a symbol with its arguments."""
        if not self.in_formula:
            return None
        if not ((call := use.origin) and call.in_formula):
            if self.in_math:
                raise error
            return None
        self._abandon(call)
        self.in_math, self.modes = call.in_math, self.modes[: call.braces]
        name = symbol_for(call.use.text, is_drawn=bool(DRAWS.fullmatch(use.text)))
        if isinstance(error, Changing):
            self.macros.unknown_uses[name] += 1
            name += in_letters(self.macros.unknown_uses[name])
        opening, closing = made_by(use, "{}")
        arguments = [piece for argument in call.arguments for piece in (opening, *argument, closing)]
        self.put(call.use, [use._replace(text=name, literal=True), *arguments])
        return use._replace(text=RETRACTION, depth=self.handed_out - call.handed_out)

    def _doubt(self, use: Piece, pieces: Iterable[Piece]) -> None:
        """What these pieces, or the macros that they call, may define or count is no longer known."""
        reached, seen = list(pieces), set[str]()
        for piece in islice(reached, _MAX_DOUBTED):
            if piece.text not in seen and isinstance(macro := self.meaning(piece), Macro | Opaque):
                reached += macro.body
            seen.add(piece.text)
        self.stream.afford(len(reached) // 10)
        for name in defined_in(reached):
            if not (_FIXED.fullmatch(name) or self.leaves(name)):
                self.macros.define(name, Opaque(f"{use.text} may redefine it at {use.place}"))
        for name in (one for text in seen for one in (text, rf"\c@{text}")):
            if isinstance(self.macros.get(name), Register):
                self.macros.define(name, Register(None), everywhere=True)

    def _execute(self, piece: Piece) -> Piece | None:
        text, meaning, stream = piece.text, self.meaning(piece), self.stream
        if isinstance(meaning, Register) or text in (r"\advance", r"\multiply", r"\divide", r"\@assign"):
            self._assign(piece)
        elif isinstance(meaning, Opaque):
            self._doubt(piece, meaning.body)
            is_drawn = meaning.reason.endswith("font")
            return piece._replace(text=symbol_for(text, is_drawn=is_drawn)) if self.in_formula else piece
        elif text in DEFINERS:
            self._define(piece)
        elif text in (r"\begin", r"\end") and stream.peek() == "{":
            name = spelled(self.expanded(piece, stream.argument()))
            stream.put([piece._replace(text=f"{text}{{{name}}}", literal=False)])
        elif text.startswith((r"\begin{", r"\end{")):
            return self._edge(piece)
        elif text == r"\@unsettle":
            self.macros.unsettle(rf"\c@{spelled(stream.argument())}", "LaTeX changes it")
        elif _HOOKS.fullmatch(text):
            self._hook(piece)
        elif text in (r"\ExplSyntaxOn", r"\ExplSyntaxOff"):
            self._in_expl = text.endswith("On")
        elif _SILENT.fullmatch(text):
            self._group(text)
            self._is_global |= text == r"\global"
        elif self.in_formula:
            return self._in_formula(piece)
        else:
            self._group(text)
            if piece.origin and not is_standard(text):
                piece.origin.is_murky = True
            return piece
        return None

    def _in_formula(self, piece: Piece) -> Piece | None:
        text, stream = piece.text, self.stream
        self._group(text)
        if text == r"\ensuremath":
            dollar = [] if self.in_math else made_by(piece, "$")
            self.put(piece, [*dollar, *stream.argument(), *dollar])
        elif text in SPACES and skip_dimension(stream):
            return piece._replace(text=r"\,")
        elif text in BOXES and self.in_math:
            for _ in range(BOXES[text]):
                stream.argument()
            while stream.optional() is not None:
                pass
            self.put(piece, self._unboxed(piece, stream.argument()))
        elif text in (r"\bgroup", r"\egroup"):
            return piece._replace(text="{" if text == r"\bgroup" else "}", literal=False)
        elif "@" in text[2:] and not piece.origin:
            # Outside \makeatletter, the name ends before it.
            name, _, rest = text.partition("@")
            stream.put([piece._replace(text=part) for part in (name, "@", *rest)])
        elif piece.origin and (DRAWS.fullmatch(text) or _is_test(text)):
            raise Undecided(f"{piece.origin.use.text} cannot be expanded without running TeX: it uses {text}")
        elif self.in_math and _is_test(text):
            raise Unreadable(f"{text} cannot be decided without running TeX")
        else:
            if text in _ARGUMENTS:
                self._brace_arguments(piece)
            return piece
        return None

    def _unboxed(self, box: Piece, content: list[Piece]) -> list[Piece]:
        """A box holds text, unless that is a formula again."""
        inner = [piece for piece in content if not piece.is_blank]
        opening, closing = (box._replace(text=text, literal=False) for text in "{}")
        if [piece.text for piece in inner].count("$") == 2 and inner[0].text == inner[-1].text == "$":
            return [opening, *(piece for piece in content if piece.text != "$"), closing]
        return [box._replace(text=r"\text", literal=True), opening, *content, closing]

    def _group(self, text: str) -> None:
        if closer := {r"\begingroup": r"\endgroup", r"\bgroup": r"\egroup", r"\left": r"\right"}.get(text):
            self.macros.open(closer)
        elif text in (r"\endgroup", r"\egroup") or (text == r"\right" == self.macros.innermost):
            self.macros.close(text)
        elif text in ("\\\\", r"\cr"):
            self._next_cell()

    def _edge(self, piece: Piece) -> Piece | None:
        r"""As in LaTeX, `\begin{name}` calls `\name` in a group, and `\end{name}` calls `\endname`."""
        edge, name = piece.text[1:-1].split("{", 1)
        if not self.macros.is_free(f"\\{name}") and self.macros.get(f"\\{name}") and not piece.literal:
            own = piece._replace(text=f"\\{edge}{{@{name}}}")
            command = piece._replace(text=f"\\{name}" if edge == "begin" else f"\\end{name}")
            called = [command] if self.macros.get(command.text) else []
            self.put(piece, [own, *called] if edge == "begin" else [*called, own])
            return None
        if edge == "begin":
            self.macros.open(f"\\end{{{name}}}")
        else:
            self.macros.close(piece.text)
        if self.in_formula and piece.origin and DRAWS.fullmatch(piece.text):
            raise Undecided(f"{piece.origin.use.text} draws a picture")
        return None if self.in_formula and name.startswith("@") else piece

    def _brace_arguments(self, command: Piece) -> None:
        found: list[Piece] = []
        # A faulty argument is left for the reader of formulas to name.
        with suppress(Malformed):
            if self.stream.peek() == "[":
                found.append(self.stream.single())
                found += [*self.stream.until("]"), self.stream.last or command]
            # TeX's own \sqrt does expand what follows it.
            for _ in range(
                _ARGUMENTS[command.text] if found or self.markdown or command.text != r"\sqrt" else 0
            ):
                ahead = self.stream.peek()
                meaning = self.macros.get(ahead)
                if isinstance(meaning, Macro) and meaning.parameters:
                    self.stream.put(found)
                    raise Unreadable(f"{ahead} needs braces around it as an argument of {command.text}")
                if ahead == "{":
                    self.stream.put([first := self.stream.single()])
                    found += [first, *self.stream.argument(), self.stream.last or first]
                elif meaning:
                    [macro] = self.stream.argument()
                    found += [
                        macro._replace(text="{", literal=False),
                        macro,
                        macro._replace(text="}", literal=False),
                    ]
                else:
                    found += self.stream.argument()
        self.put(command, found)

    def _define(self, command: Piece) -> None:
        is_global, self._is_global, self._previous = self._is_global, False, ""
        for name, meaning, mode in definitions(command, self):
            if name[:1] != "\\" or _FIXED.fullmatch(name) or self.leaves(name):
                continue
            old, is_sure = self.macros.get(name), self.is_sure
            may_be_free = isinstance(old, Macro) and (old.is_tentative or old.is_built_in)
            if mode == "provide" and not self.macros.is_free(name):
                if not (isinstance(old, Macro) and old.is_tentative):
                    continue
                is_sure = False
            clashes = (
                mode == "new"
                and old
                and not (may_be_free or self.macros.is_free(name) or alike(old, meaning))
            )
            if clashes and is_sure and not self.markdown and not isinstance(old, Opaque):
                meaning = Opaque(f"\\newcommand defines it a second time at {command.place}")
            elif command.source.name == _LIBRARY and isinstance(meaning, Macro):
                meaning = replace(meaning, is_built_in=True)
            elif self._in_expl and isinstance(meaning, Macro):
                meaning = Opaque(f"its definition at {command.place} is written in expl3")
            # On a web page, a definition in one formula holds in those after it.
            everywhere = is_global or mode == "global" or self.markdown
            self.macros.define(name, meaning, everywhere=everywhere, sure=is_sure)

    def _assign(self, command: Piece) -> None:
        stream, is_global = self.stream, self._is_global or command.text == r"\@assign"
        name = command if self.meaning(command) else numbers.visible(self)
        register, value = self.meaning(name), None
        rest = None
        if command.text == r"\@assign":
            argument, rest = stream.argument(), stream.rest
            stream.put([*argument, command._replace(text=FORMULA_END)])
        with suppress(LatexError):
            if isinstance(register, Register):
                _ = stream.accept("=") or (stream.accept("b") and stream.accept("y"))
                operand = numbers.number(self)
                if command.text == r"\advance" and register.value is not None:
                    value = register.value + operand
                elif command is name or rest is not None:
                    value = operand
        if rest is not None:
            value = value if stream.peek() == FORMULA_END else None
            stream.drop(rest)
        if isinstance(register, Register):
            self.macros.define(name.text, Register(value), everywhere=is_global, sure=self.is_sure)
        self._is_global = False

    def _hook(self, command: Piece) -> None:
        """Code that LaTeX runs at times that are not followed here."""
        self.stream.accept("=")
        if not command.text.startswith(r"\every"):
            self.stream.argument()
            self.stream.optional()
        for name in defined_in(self.stream.argument()):
            if not _FIXED.fullmatch(name):
                self.macros.unsettle(name, f"{command.text} at {command.place} may redefine it")


def _is_test(command: str) -> bool:
    return bool(re.match(r"\\(?:if(?!f$)|If[A-Z])", command))


def carry_out(text: str, macros: Macros) -> None:
    expander = Expander(lex(Source(_LIBRARY, text)), macros)
    while expander.next():
        pass


@cache
def built_in() -> Callable[[str], Meaning]:
    """What holds before the first line of a draft."""
    carry_out(library.ALWAYS, macros := Macros())
    return macros.get


def expand(meanings: Callable[[str], Meaning], text: str) -> str:
    """A text with its macros expanded, or a LatexError."""
    expander = Expander(lex(Source("the comment", text)), Macros(meanings))
    expander.enter(formula=True)
    pieces: list[Piece] = []
    while piece := expander.next():
        if piece.text == RETRACTION:
            del pieces[len(pieces) - piece.depth :]
        else:
            pieces.append(piece)
    return "".join(spaced(pieces))
