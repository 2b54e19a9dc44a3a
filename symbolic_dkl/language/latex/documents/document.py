"""A draft in LaTeX or Markdown as a tree of sections, statements and proofs. TeX is never run."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from symbolic_dkl.language.latex.documents.blocks import Document
from symbolic_dkl.language.latex.documents.displays import CLOSERS, INLINE, OPENERS, UNSUPPORTED, OpenFormula
from symbolic_dkl.language.latex.documents.files import INPUT, read_source
from symbolic_dkl.language.latex.documents.items import Comment, Display, Item, Label, Problem
from symbolic_dkl.language.latex.documents.kinds import is_built_in
from symbolic_dkl.language.latex.documents.loading import File, Loader
from symbolic_dkl.language.latex.documents.markup import Markup
from symbolic_dkl.language.latex.documents.outline import Outline
from symbolic_dkl.language.latex.errors import LatexError, Malformed, Unreadable
from symbolic_dkl.language.latex.macros.expansion import Expander, built_in, expand
from symbolic_dkl.language.latex.macros.meanings import Macros, Opaque
from symbolic_dkl.language.latex.places import Place
from symbolic_dkl.language.latex.stream import FORMULA_END, PARAGRAPH, Piece, lex, spelled

__all__ = ["Comment", "Display", "Label", "Problem", "read", "read_document"]

_MARKDOWN = (".md", ".markdown")
_ALIGNED = re.compile("align|gather|multline|eqnarray|empheq")


def read(
    path: str | Path, preambles: Iterable[str | Path] = (), *, opened: set[Path] | None = None
) -> Iterator[Item]:
    """The displays, comments and problems of a draft. Each file that is read is added to `opened`."""
    document = read_document(path, preambles)
    if opened is not None:
        opened |= document.files
    return (item for item, _ in document.walk() if isinstance(item, Item))


def read_document(path: str | Path, preambles: Iterable[str | Path] = ()) -> Document:
    r"""The draft at `path`, with the macros of `preambles`, each read up to `\begin{document}`.

    A named file that cannot be read is a ClaimError. Every other fault is a Problem in the document.
    """
    reader = _Reader()
    for preamble in map(Path, preambles):
        reader.loader.folder = preamble.parent
        reader.file(File(preamble, "preamble"))
    reader.loader.folder = Path(path).parent
    reader.file(File(Path(path), "text"))
    return reader.outline.finished(set(reader.loader.readings))


class _Reader:
    def __init__(self) -> None:
        self.loader, self.outline = Loader(self.file), Outline()
        self._markup = Markup(self.outline)
        self._macros = Macros(built_in())
        self._reported: set[tuple[Place, str]] = set()
        self._documents = 0
        self._display: OpenFormula | None = None
        self._inline: OpenFormula | None = None
        # After a display that could not be followed, its end is no second problem.
        self._lost = False

    def file(self, file: File) -> None:
        source, loader = self._expander(file), self.loader
        outline, display, groups = self.outline, self._display, self._macros.depth
        loader.open.append((file, source))
        loader.readings[file.path.resolve()] += 1
        if file.role in ("style", "preamble"):
            # Only its definitions count.
            self.outline = self._markup.outline = Outline()
        elif file.role == "part":
            self._macros.open("part", doubtful=True)
        self._follow(source)
        loader.open.pop()
        self._end_inline(is_closed=False)
        if self._display is not display:
            self._break_off("the end of the file")
        if file.role != "text":
            self._macros.close_to(groups)
        inner, self.outline = self.outline, outline
        self._markup.outline = outline
        # What cannot be followed in the programming of a style file is no fault of the draft.
        for item, _ in inner.finished(set()).walk() if file.role == "preamble" else ():
            if isinstance(item, Problem):
                outline.add(item)

    def _expander(self, file: File) -> Expander:
        text = read_source(file.path)
        if file.path.suffix.lower() in _MARKDOWN:
            from symbolic_dkl.language.latex.documents.markdown import pieces_of

            return Expander(pieces_of(text), self._macros, markdown=True)
        pieces = lex(text)
        if file.role == "part":
            # Its own preamble is for compiling it alone.
            pieces = pieces[next((at for at, p in enumerate(pieces) if p.text == r"\begin{document}"), 0) :]
        source = Expander(pieces, self._macros)
        source.doubtful = bool(self.loader.open) and not self.loader.open[-1][1].is_sure
        if file.role == "style":
            source.leaves = lambda name: name in OPENERS or name in CLOSERS or is_built_in(name)
        return source

    def _follow(self, source: Expander) -> None:
        while True:
            source.enter(formula=bool(self._display or self._inline))
            try:
                if not (piece := source.next()):
                    if self.loader.in_document or len(self.loader.open) > 1:
                        return
                    # A file that is only a preamble still has its hooks run.
                    self.loader.run_hooks("document", source)
                    if not source.stream.rest:
                        return
                    continue
                self._piece(piece, source)
            except LatexError as error:
                place = source.last.place
                if formula := self._display or self._inline:
                    formula.spoil(error, place)
                elif (place, str(error)) not in self._reported:
                    self._reported.add((place, str(error)))
                    self.outline.add(Problem(error, place))

    def _piece(self, piece: Piece, source: Expander) -> None:
        if piece.text == "$":
            piece = self._dollar(piece, source)
        text, display, inline = piece.text, self._display, self._inline
        if text[0] == "%":
            comment = Comment(text.lstrip("%").strip(), piece.place, partial(expand, self._macros.snapshot()))
            (display.comments.append if display else self.outline.add)(comment)
        elif text[0] in "\\$" and self._command(piece, source):
            pass
        elif display and (text == FORMULA_END or (text == PARAGRAPH and display.closer == "$$")):
            self._break_off("the end of the paragraph")
        elif display:
            display.add(piece)
        elif inline and text == inline.closer and inline.depth <= 0:
            self._end_inline()
        elif inline and text not in (PARAGRAPH, FORMULA_END) and inline.depth + (text != "}") > 0:
            inline.add(piece)
        elif text in INLINE:
            self._inline = OpenFormula(piece, partial(expand, self._macros.snapshot()))
            self._macros.open("inline")
        else:
            self._end_inline(is_closed=False)
            if not (text[0] == "\\" and self._command_in_prose(piece, source)):
                self._markup.read(piece, source)

    def _command(self, piece: Piece, source: Expander) -> bool:
        """Carry out one that matters within a formula too."""
        text, display = piece.text, self._display
        if display and text == display.closer:
            self._close(display, display.closed())
        elif text in OPENERS:
            self._break_off(f"the display at line {piece.place.line}")
            self._open(piece, source)
        elif text in CLOSERS:
            if display:
                self._break_off(f"{text} at line {piece.place.line}")
            elif not self._lost:
                error = Unreadable(f"{text} ends a display whose start was not seen")
                self.outline.add(Problem(error, piece.place, True))
        elif INPUT.fullmatch(text) and not (source.markdown or source.meaning(piece)):
            self.loader.command(piece, source)
        elif text in (r"\begin{document}", r"\end{document}"):
            self._break_off(text)
            self._document(text, source)
        elif text == r"\verbatim@open":
            raise Malformed("this verbatim or comment environment is never closed")
        else:
            return False
        return True

    def _command_in_prose(self, piece: Piece, source: Expander) -> bool:
        if not isinstance(meaning := source.meaning(piece), Opaque):
            return self.loader.command(piece, source)
        body = [part.text for part in meaning.body]
        if OPENERS.keys() & body or "$$" in "".join(body):
            self._lost = True
            error = Unreadable(f"{piece.text} cannot be expanded without running TeX: {meaning.reason}")
            self.outline.add(Problem(error, piece.place, True))
        return True

    def _end_inline(self, *, is_closed: bool = True) -> None:
        if self._inline:
            self._macros.close("inline", doubtful=not is_closed)
            self.outline.add_part(self._inline.inline(is_closed=is_closed))
            self._inline = None

    def _dollar(self, piece: Piece, source: Expander) -> Piece:
        """Join two dollars, unless they end and start inline mathematics, as in $a$$b$."""
        if not (self._display.depth > 0 if self._display else self._inline):
            following = source.stream.take()
            if following and following.text == "$":
                return piece._replace(text="$$")
            source.stream.put([following] if following else [])
        return piece

    def _open(self, opener: Piece, source: Expander) -> None:
        self._end_inline(is_closed=False)
        self._display = display = OpenFormula(opener, partial(expand, self._macros.snapshot()))
        self._lost = False
        self._macros.open(_group_of(display))
        name = display.environment.rstrip("*")
        if name in UNSUPPORTED.split("|"):
            raise Unreadable(f"the environment {name} is not supported: use align")
        if name in ("dmath", "IEEEeqnarray", "empheq"):
            source.stream.optional()
        if name in ("alignat", "IEEEeqnarray", "empheq"):
            argument = spelled(source.stream.argument())
            display.laid_out_as = {"IEEEeqnarray": "eqnarray", "empheq": argument.partition("=")[0]}.get(
                name, ""
            )

    def _close(self, display: OpenFormula, items: list[Item], *, doubtful: bool = False) -> None:
        self._display = None
        self._macros.close(_group_of(display), doubtful=doubtful)
        for item in items:
            self.outline.add(item)

    def _break_off(self, before: str) -> None:
        if self._display:
            self._lost = True
            self._close(self._display, self._display.unclosed(before), doubtful=True)

    def _document(self, edge: str, source: Expander) -> None:
        files = self.loader.open
        preamble = next((at for at, (file, _) in enumerate(files) if file.role == "preamble"), None)
        if edge == r"\begin{document}" and preamble is None:
            self._documents += 1
            if self._documents == 1:
                self.outline.forget_text()
                self.loader.in_document = True
                self.loader.run_hooks("document", source)
        elif preamble is None and self._documents > 1:
            # A file that can also be compiled alone ends only itself.
            self._documents -= 1
            source.stream.drop()
        elif files[-1][0].role != "style" and (source.is_sure or preamble is not None):
            self._macros.close(r"\end{document}")
            for _, file in files[preamble:]:
                file.stream.drop()


def _group_of(display: OpenFormula) -> str:
    """In an alignment, each cell is a group."""
    return "alignment" if _ALIGNED.search(display.opener.text) else "display"
