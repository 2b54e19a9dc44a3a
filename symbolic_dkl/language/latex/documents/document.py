"""A draft in LaTeX or Markdown as a tree of sections, statements and proofs. TeX is never run."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from symbolic_dkl.language.latex.documents.blocks import Document
from symbolic_dkl.language.latex.documents.displays import CLOSERS, INLINE, OPENERS, UNSUPPORTED, OpenFormula
from symbolic_dkl.language.latex.documents.files import INPUTS, PACKAGES, find, input_name, read_text
from symbolic_dkl.language.latex.documents.items import Comment, Display, Item, Label, Problem
from symbolic_dkl.language.latex.documents.markup import Markup
from symbolic_dkl.language.latex.documents.outline import Outline
from symbolic_dkl.language.latex.errors import LatexError, Malformed, Unreadable
from symbolic_dkl.language.latex.macros.expansion import Expander, expand
from symbolic_dkl.language.latex.macros.meanings import Macros, Opaque
from symbolic_dkl.language.latex.places import Place, Source
from symbolic_dkl.language.latex.stream import FORMULA_END, PARAGRAPH, Piece, lex, spelled

__all__ = ["Comment", "Display", "Label", "Problem", "read", "read_document"]

MAX_OPEN_FILES, MAX_READINGS = 30, 100
_MARKDOWN = (".md", ".markdown")
_HIDERS = {r"\excludecomment", r"\lstnewenvironment", r"\DefineVerbatimEnvironment", r"\excludeversion"}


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
    reader = _Reader(files := set[Path]())
    for preamble in map(Path, preambles):
        reader.folder, reader.in_preamble = preamble.parent, True
        for item in reader.file(preamble):
            if isinstance(item, Problem):
                reader.outline.add(item)
    reader.outline.forget_text()
    reader.folder, reader.in_preamble = Path(path).parent, False
    for item in reader.file(Path(path)):
        reader.outline.add(item)
    return reader.outline.finished(files)


class _Reader:
    def __init__(self, opened: set[Path]) -> None:
        self._opened = opened
        self.folder, self.in_preamble = Path(), False
        self._macros = Macros()
        self._files: list[tuple[Path, Expander]] = []
        self._readings: Counter[Path] = Counter()
        self._reported: set[tuple[Place, str]] = set()
        self._hidden: set[str] = set()
        self._documents = 0
        self._display: OpenFormula | None = None
        self._inline: OpenFormula | None = None
        self.outline = Outline()
        self._markup = Markup(self.outline)
        # After a display that could not be followed, its end is no second problem.
        self._lost = False

    def file(self, path: Path) -> Iterator[Item]:
        text = Source(str(path), read_text(path))
        if path.suffix.lower() in _MARKDOWN:
            from symbolic_dkl.language.latex.documents.markdown import pieces_of

            source = Expander(pieces_of(text), self._macros, markdown=True)
        else:
            source = Expander(lex(text), self._macros)
        doubtful = bool(self._files) and not self._files[-1][1].is_sure
        self._files.append((path.resolve(), source))
        self._readings[path.resolve()] += 1
        self._opened.add(path.resolve())
        outer = self._display
        while True:
            source.in_math = bool(self._display or self._inline)
            source.doubtful = doubtful or bool(self._inline)
            try:
                if not (piece := source.next()):
                    break
                yield from self._piece(piece, source)
            except LatexError as error:
                if formula := self._display or self._inline:
                    formula.spoil(error, source.last.place)
                elif (source.last.place, str(error)) not in self._reported:
                    self._reported.add((source.last.place, str(error)))
                    yield Problem(error, source.last.place)
        self._files.pop()
        self._end_inline(is_closed=False)
        if self._display is not outer:
            yield from self._break_off("the end of the file")

    def _piece(self, piece: Piece, source: Expander) -> Iterator[Item]:
        if piece.text == "$":
            piece = self._dollar(piece, source)
        text, display = piece.text, self._display
        if text[0] == "%":
            comment = Comment(text.lstrip("%").strip(), piece.place, partial(expand, self._macros.snapshot()))
            if display:
                display.comments.append(comment)
            else:
                yield comment
        elif display and text == display.closer:
            self._display = None
            self._macros.close("display")
            yield from display.closed()
        elif text in OPENERS:
            yield from self._break_off(f"the display at line {piece.place.line}")
            self._open(piece, source)
        elif text in CLOSERS:
            if display:
                yield from self._break_off(f"{text} at line {piece.place.line}")
            elif not self._lost:
                yield Problem(
                    Unreadable(f"{text} ends a display whose start was not seen"), piece.place, True
                )
        elif text in INPUTS and not (source.markdown or source.meaning(piece)):
            yield from self._input(piece, source)
        elif text in (r"\begin{document}", r"\end{document}"):
            yield from self._break_off(text)
            self._document(text, source)
        elif text == r"\verbatim@open":
            raise Malformed("this verbatim or comment environment is never closed")
        elif display and (text == FORMULA_END or (text == PARAGRAPH and display.closer == "$$")):
            yield from self._break_off("the end of the paragraph")
        elif display:
            display.add(piece, source.obstacle(piece))
        elif self._inline and text not in (PARAGRAPH, FORMULA_END):
            if text == self._inline.closer and self._inline.depth <= 0:
                self._end_inline()
            else:
                self._inline.add(piece, source.obstacle(piece))
        elif text in INLINE:
            self._inline = OpenFormula(piece, partial(expand, self._macros.snapshot()))
        else:
            self._end_inline(is_closed=False)
            if text[0] == "\\":
                yield from self._command_in_prose(piece, source)
            self._markup.read(piece, source)

    def _end_inline(self, *, is_closed: bool = True) -> None:
        if self._inline:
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
        self._macros.open("display")
        if error := source.obstacle(opener):
            raise error
        name = display.environment.rstrip("*")
        if name in UNSUPPORTED.split("|"):
            raise Unreadable(f"the environment {name} is not supported: use align")
        if name == "alignat":
            source.stream.argument()
        elif name == "dmath" and source.stream.peek() == "[":
            source.stream.optional()

    def _break_off(self, before: str) -> list[Item]:
        display, self._display = self._display, None
        if not display:
            return []
        self._macros.close("display", doubtful=True)
        self._lost = True
        return display.unclosed(before)

    def _document(self, edge: str, source: Expander) -> None:
        if edge == r"\begin{document}" and not self.in_preamble:
            self._documents += 1
            if self._documents == 1:
                self.outline.forget_text()
        elif self._documents > 1:
            # A file that can also be compiled alone ends only itself.
            self._documents -= 1
            source.stream.finish()
        else:
            for _, file in self._files:
                file.stream.finish()

    def _command_in_prose(self, piece: Piece, source: Expander) -> Iterator[Item]:
        text, stream, meaning = piece.text, source.stream, source.meaning(piece)
        if isinstance(meaning, Opaque):
            body = [part.text for part in meaning.body]
            if (OPENERS.keys() & body or "$$" in "".join(body)) and (error := source.obstacle(piece)):
                self._lost = True
                yield Problem(error, piece.place, True)
        elif text in PACKAGES:
            stream.optional()
            for name in spelled(stream.argument()).split(","):
                path = find(self.folder, name.strip() + PACKAGES[text])
                if path and not self._readings[path.resolve()]:
                    yield from self._package(path, piece.place)
        elif text == r"\endinput" and source.is_sure:
            stream.finish()
        elif text in _HIDERS:
            self._hidden.add(f"\\begin{{{spelled(stream.argument())}}}")
        elif text in self._hidden:
            closer = text.replace("begin", "end", 1)
            while (skipped := stream.take()) and skipped.text != closer:
                pass
            if not skipped:
                raise Malformed(f"{text} is never closed")
            stream.put([skipped])

    def _package(self, path: Path, place: Place) -> Iterator[Item]:
        """Only its definitions count. What in its programming cannot be followed is no fault of the draft."""
        markup, outline = self._markup, self.outline
        self.outline = markup.outline = Outline()
        try:
            self._check_limits(path)
            for _ in self.file(path):
                pass
        except LatexError as error:
            yield Problem(error, place)
        self.outline = markup.outline = outline

    def _input(self, command: Piece, source: Expander) -> Iterator[Item]:
        name = expand(self._macros.snapshot(), input_name(command, source.stream)).strip().strip('"')
        folder = Path(command.place.file).parent if command.text == r"\subimport" else self.folder
        if path := find(folder, f"{name}.tex", name):
            self._check_limits(path)
            yield from self.file(path)
        elif command.text != r"\InputIfFileExists":
            missing = folder / (name if name.endswith(".tex") else f"{name}.tex")
            raise Malformed(f"{command.text} names {missing}, and there is no such file")

    def _check_limits(self, path: Path) -> None:
        if any(path.resolve() == other for other, _ in self._files):
            raise Malformed(f"{path} is already being read: the files include each other in a cycle")
        if len(self._files) >= MAX_OPEN_FILES:
            raise Malformed(f"{path} is nested in more than {MAX_OPEN_FILES} files")
        if self._readings[path.resolve()] >= MAX_READINGS:
            raise Malformed(f"{path} is included more than {MAX_READINGS} times")
