"""The textual expansion of macros, with the definitions, groups and conditionals that govern it."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from symbolic_dkl.language.latex.errors import Malformed, Unreadable
from symbolic_dkl.language.latex.macros.conditionals import decide, opens_conditional, skip_branch
from symbolic_dkl.language.latex.macros.definitions import DEFINERS, definitions, is_programming
from symbolic_dkl.language.latex.macros.meanings import Macro, Macros, Meaning, Opaque, alike, made_by
from symbolic_dkl.language.latex.places import Source
from symbolic_dkl.language.latex.stream import Piece, Stream, lex, spaced, spelled

MAX_DEPTH = 100
_SILENT = {r"\relax", r"\protect", r"\xspace", r"\long", r"\ignorespaces", r"\ignorespacesafterend"}
# However a style file draws these, they keep their place in the document.
_STRUCTURE = {
    f"\\{name}"
    for names in (
        "part chapter section subsection subsubsection paragraph subparagraph item caption footnote",
        "label ref eqref cref Cref autoref cite citep citet qed newtheorem spnewtheorem declaretheorem",
    )
    for name in names.split()
}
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


class Expander:
    """Hands out the pieces of one file that are left when macros have done their work."""

    def __init__(self, pieces: Iterable[Piece], macros: Macros, *, markdown: bool = False) -> None:
        self.stream, self.macros, self.markdown = Stream(pieces), macros, markdown
        self.in_math = False
        # Whether definitions may not hold, as when the file is read in a branch that TeX may not take.
        self.doubtful = False
        # The last piece that was taken, which is the place of an error.
        self.last = Piece(" ", Source("", ""), 0, 0)
        self._decided: list[bool] = []
        self._undecided = 0
        self._previous = ""

    @property
    def is_sure(self) -> bool:
        return not (self.doubtful or self._undecided)

    def next(self) -> Piece | None:
        """The next piece, or None at the end. After a LatexError the reading can go on."""
        while piece := self.stream.take():
            if piece.is_blank:
                return piece
            self.last, previous, self._previous = piece, self._previous, piece.text
            if piece.text[0] == "\\":
                if not self._execute(piece, previous):
                    return piece
                if piece.text != r"\global":
                    vanishes = piece.text in _SILENT or self.macros.get(piece.text)
                    self._previous = previous if vanishes else ""
                continue
            if piece.text == "{" and not piece.literal:
                may_be_argument = previous[:1] in ("\\", "}", "]", "*") and not previous.startswith(r"\end{")
                self.macros.open("}", doubtful=may_be_argument)
            elif piece.text == "}" and not piece.literal:
                self.macros.close("}")
            return piece
        return None

    def meaning(self, piece: Piece) -> Meaning:
        return None if piece.literal or piece.text in _STRUCTURE else self.macros.get(piece.text)

    def obstacle(self, piece: Piece) -> Unreadable | None:
        """Why mathematics that holds `piece`, which `next` handed out, cannot be read."""
        if isinstance(meaning := self.meaning(piece), Opaque):
            return Unreadable(f"{piece.text} cannot be expanded without running TeX: {meaning.reason}")
        if piece.text[0] == "\\" and is_programming(piece.text):
            return Unreadable(f"{piece.text} cannot be expanded without running TeX")
        return None

    def _execute(self, piece: Piece, previous: str) -> bool:
        """Carry out a command. False if it is for the caller."""
        text, meaning = piece.text, self.meaning(piece)
        if isinstance(meaning, Macro) and not self.in_math and text.startswith((r"\begin{", r"\end{")):
            # The caller sees the environment too, outside what it expands to.
            if text.startswith(r"\end{"):
                self.stream.put([piece._replace(literal=True)])
            self._expand(piece, meaning)
            if text.startswith(r"\begin{"):
                self.stream.put([piece._replace(literal=True)])
        elif isinstance(meaning, Macro):
            self._expand(piece, meaning)
        elif opens_conditional(text, self.stream):
            return self._branch(None if meaning or previous == r"\unless" else text)
        elif meaning:
            self._doubt_definitions(piece, meaning)
            return self._group(text)
        elif text in DEFINERS:
            self._define(piece, everywhere=previous == r"\global")
        elif text in (r"\else", r"\fi"):
            self._end_branch(text)
        elif text in (r"\begin", r"\end") and self.stream.peek() == "{":
            self.stream.put([piece._replace(text=f"{text}{{{spelled(self.stream.argument())}}}")])
        elif text == r"\ensuremath" and self.in_math:
            self._put(piece, self.stream.argument())
        elif text in _ARGUMENTS and self.in_math:
            self._brace_arguments(piece)
            return False
        elif text not in _SILENT and text != r"\global":
            return self._group(text)
        return True

    def _group(self, text: str) -> bool:
        if text.startswith(r"\begin{"):
            self.macros.open(text.replace("begin", "end", 1))
        elif text in (r"\begingroup", r"\bgroup"):
            self.macros.open(r"\endgroup" if text == r"\begingroup" else r"\egroup")
        else:
            self.macros.close(text)
        return text in (r"\begingroup", r"\endgroup")

    def _expand(self, use: Piece, macro: Macro) -> None:
        self.stream.cap_credit()
        if use.depth >= MAX_DEPTH:
            self.stream.abandon(use.origin or use)
            raise Malformed(f"the macro {use.text} is recursive: its expansion never ends")
        try:
            taken = [parameter.take(self.stream, use) for parameter in macro.parameters]
        except Malformed as error:
            if not self.in_math and self.stream.peek() == "}":
                # It is named and not used, as in \ifdef{\norm}.
                return
            raise Malformed(f"after {use.text}, {error}") from None
        if taken and (last := self.stream.last) and last.source is use.source and last.end > use.end:
            use = use._replace(end=last.end)
        arguments = {f"#{number}": pieces for number, pieces in enumerate(taken, start=1)}
        self._pay(use, sum(len(arguments.get(piece.text, "1")) for piece in macro.body))
        expansion: list[Piece] = []
        for piece in macro.body:
            if piece.text in arguments:
                expansion += arguments[piece.text]
            elif piece.text.isdecimal() and expansion and expansion[-1].text == "#":
                # ##1 is the first parameter of a definition within this macro.
                expansion[-1] = expansion[-1]._replace(text=f"#{piece.text}")
            else:
                expansion.append(made_by(use, piece))
        self.stream.put(expansion)

    def _pay(self, use: Piece, size: int) -> None:
        if not self.stream.afford(size):
            self.stream.abandon(origin := use.origin or use)
            raise Malformed(f"the expansion of {origin.text} is too long: it is recursive or grows too fast")

    def _put(self, use: Piece, pieces: list[Piece]) -> None:
        self._pay(use, len(pieces))
        self.stream.put(pieces)

    def _brace_arguments(self, command: Piece) -> None:
        opening, closing = (command._replace(text=text, literal=False) for text in "{}")
        found: list[Piece] = []
        # A faulty argument is left for the reader of formulas to name.
        with suppress(Malformed):
            if self.stream.peek() == "[":
                found.append(self.stream.single())
                found += [*self.stream.until("]"), command._replace(text="]")]
            # TeX's own \sqrt does expand what follows it.
            for _ in range(
                _ARGUMENTS[command.text] if found or self.markdown or command.text != r"\sqrt" else 0
            ):
                ahead = self.stream.peek()
                meaning = self.macros.get(ahead)
                if isinstance(meaning, Macro) and meaning.parameters:
                    self.stream.put(found)
                    raise Unreadable(f"{ahead} needs braces around it as an argument of {command.text}")
                argument = self.stream.argument()
                found += [opening, *argument, closing] if ahead == "{" or meaning else argument
        self._put(command, found)

    def _define(self, command: Piece, everywhere: bool) -> None:
        for name, meaning, mode in definitions(command, self.stream, self.macros):
            if mode == "provide" and not self.macros.is_free(name):
                continue
            old = self.macros.get(name)
            clashes = mode == "new" and old and not (self.macros.is_free(name) or alike(old, meaning))
            if clashes and not self.markdown:
                meaning = Opaque(f"\\newcommand defines it a second time at {command.place}")
            # On a web page, a definition in one formula holds in those after it.
            everywhere = everywhere or mode == "global" or self.markdown
            self.macros.define(name, meaning, everywhere=everywhere, sure=self.is_sure)

    def _doubt_definitions(self, use: Piece, meaning: Opaque) -> None:
        """Whatever an opaque macro may define is opaque after its use."""
        self._pay(use, len(meaning.body))
        commands = [piece.text for piece in meaning.body if piece.text[0] == "\\"]
        for definer, name in zip(commands, commands[1:], strict=False):
            if definer in DEFINERS and name not in DEFINERS and not is_programming(name):
                self.macros.define(name, Opaque(f"{use.text} may redefine it at {use.place}"))

    def _branch(self, command: str | None) -> bool:
        taken = decide(command, self.stream, self.macros, self.in_math) if command else None
        if taken is not False or skip_branch(self.stream, self.macros):
            self._decided.append(taken is not None)
            self._undecided += taken is None
        return taken is not None

    def _end_branch(self, text: str) -> None:
        if self._decided and (text == r"\fi" or self._decided[-1]):
            self._undecided -= not self._decided.pop()
            while text == r"\else" and skip_branch(self.stream, self.macros):
                pass


def expand(meanings: Callable[[str], Meaning], text: str) -> str:
    """Mathematics with its macros expanded, or a LatexError."""
    expander = Expander(lex(Source("the comment", text)), Macros(meanings))
    expander.in_math = True
    pieces = []
    while piece := expander.next():
        if error := expander.obstacle(piece):
            raise error
        pieces.append(piece)
    return "".join(spaced(pieces))
