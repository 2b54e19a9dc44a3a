"""A draft in LaTeX or Markdown as its displays and comments, in reading order. TeX is never run."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from symbolic_dkl.language.latex.documents.displays import CLOSERS, OPENERS, UNSUPPORTED, OpenDisplay
from symbolic_dkl.language.latex.documents.files import INPUTS, PACKAGES, find, input_name, read_text
from symbolic_dkl.language.latex.documents.items import Comment, Display, Item, Label, Problem
from symbolic_dkl.language.latex.errors import LatexError, Malformed, Unreadable
from symbolic_dkl.language.latex.macros.expansion import Expander, expand
from symbolic_dkl.language.latex.macros.meanings import Macros, Opaque
from symbolic_dkl.language.latex.places import Place
from symbolic_dkl.language.latex.stream import PARAGRAPH, Piece, lex, spelled

__all__ = ["Comment", "Display", "Label", "Problem", "read"]

MAX_OPEN_FILES, MAX_READINGS = 30, 100
_MARKDOWN = (".md", ".markdown")
_HIDERS = {r"\excludecomment", r"\lstnewenvironment", r"\DefineVerbatimEnvironment", r"\excludeversion"}


def read(
    path: str | Path, preambles: Iterable[str | Path] = (), *, opened: set[Path] | None = None
) -> Iterator[Item]:
    r"""The items of the draft at `path`, with the macros of `preambles`, each read up to `\begin{document}`.

    A named file that cannot be read is a ClaimError. Every other fault is a Problem among the items.
    The resolved path of each file that is read is added to `opened`.
    """
    reader = _Reader(set() if opened is None else opened)
    for preamble in map(Path, preambles):
        reader.folder, reader.in_preamble = preamble.parent, True
        yield from (item for item in reader.file(preamble) if isinstance(item, Problem))
    reader.folder, reader.in_preamble = Path(path).parent, False
    yield from reader.file(Path(path))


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
        self._display: OpenDisplay | None = None
        self._inline = False
        # After a display that could not be followed, its end is no second problem.
        self._lost = False

    def file(self, path: Path) -> Iterator[Item]:
        text, start = read_text(path), Place(str(path), 1)
        if path.suffix.lower() in _MARKDOWN:
            from symbolic_dkl.language.latex.documents.markdown import mathematics

            source = Expander(mathematics(text, start.file), self._macros, markdown=True)
        else:
            source = Expander(lex(text, start), self._macros)
        doubtful = bool(self._files) and not self._files[-1][1].is_sure
        self._files.append((path.resolve(), source))
        self._readings[path.resolve()] += 1
        self._opened.add(path.resolve())
        outer = self._display
        while True:
            source.in_math = self._display is not None
            # Inline mathematics is a group too, whose end is only guessed.
            source.doubtful = doubtful or self._inline
            try:
                if not (piece := source.next()):
                    break
                yield from self._piece(piece, source)
            except LatexError as error:
                if self._display:
                    self._display.spoil(error, source.place)
                elif (source.place, str(error)) not in self._reported:
                    self._reported.add((source.place, str(error)))
                    yield Problem(error, source.place)
        self._files.pop()
        self._inline = False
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
        elif display and text == PARAGRAPH and (display.closer == "$$" or source.markdown):
            yield from self._break_off("the end of the paragraph")
        elif display:
            display.add(piece, source.obstacle(piece))
        elif text == PARAGRAPH:
            self._inline = False
        elif text[0] == "\\":
            yield from self._command_in_prose(piece, source)

    def _dollar(self, piece: Piece, source: Expander) -> Piece:
        """Join two dollars, unless they end and start inline mathematics, as in $a$$b$."""
        if not (self._display.depth > 0 if self._display else self._inline):
            following = source.stream.take()
            if following and following.text == "$":
                return piece._replace(text="$$")
            source.stream.put([following] if following else [])
        self._inline = not (self._inline or self._display)
        return piece

    def _open(self, opener: Piece, source: Expander) -> None:
        self._display = display = OpenDisplay(opener)
        self._inline = self._lost = False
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
        try:
            self._check_limits(path)
            for _ in self.file(path):
                pass
        except LatexError as error:
            yield Problem(error, place)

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
