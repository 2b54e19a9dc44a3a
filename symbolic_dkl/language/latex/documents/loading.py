"""The commands that read other files or put code off until later, as LaTeX carries them out."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from symbolic_dkl.language.latex.documents import files
from symbolic_dkl.language.latex.errors import Malformed, Unreadable
from symbolic_dkl.language.latex.macros import library
from symbolic_dkl.language.latex.macros.choices import choose
from symbolic_dkl.language.latex.macros.expansion import Expander, carry_out
from symbolic_dkl.language.latex.macros.machine import made_by
from symbolic_dkl.language.latex.macros.meanings import Macro
from symbolic_dkl.language.latex.stream import Piece, spelled

MAX_OPEN_FILES, MAX_READINGS = 30, 100
# Each hook, and what runs it.
_HOOKS = {
    **dict.fromkeys(
        (r"\AtEndPreamble", r"\AtBeginDocument", r"\AfterPreamble", r"\AfterEndPreamble"), "document"
    ),
    **dict.fromkeys((r"\AtEndOfPackage", r"\AtEndOfClass"), "file"),
    r"\DeclareOption": "options",
}
_HIDER = re.compile(
    r"\\(?:exclude(?:comment|version)|lstnewenvironment|DefineVerbatimEnvironment|newtcblisting)"
)


class File(NamedTuple):
    path: Path
    # A style gives only definitions, a preamble is read up to its document, and a part from there on.
    role: str
    # Where the files that it names are looked for, before the folder of the main file.
    folders: tuple[Path, ...] = ()


class Loader:
    def __init__(self, read: Callable[[File], None]) -> None:
        self._read = read
        self.folder = Path()
        self.open: list[tuple[File, Expander]] = []
        self.readings: Counter[Path] = Counter()
        self._hooks: dict[str, list[Piece]] = {hook: [] for hook in _HOOKS}
        self._hidden: set[str] = set()
        self.in_document = False

    def run_hooks(self, moment: str, source: Expander) -> None:
        for hook in reversed([hook for hook, when in _HOOKS.items() if when == moment]):
            source.stream.put(self._hooks[hook])
            self._hooks[hook] = []

    def command(self, piece: Piece, source: Expander) -> bool:
        """Carry it out, if it is one of these commands."""
        text, stream = piece.text, source.stream
        if files.INPUT.fullmatch(text):
            self._input(piece, source)
        elif text in files.PACKAGES:
            options = spelled(stream.optional() or [])
            for name in files.file_name(piece, source).split(","):
                self._package(name.strip(), files.PACKAGES[text], options, source)
        elif text == r"\IfFileExists":
            found = files.find(self._folders(source), name := files.file_name(piece, source), f"{name}.tex")
            # One that is not here may be installed.
            exists = True if found else False if "/" in name else None
            choose(source, piece, exists, stream.argument(), stream.argument())
        elif text in _HOOKS:
            self._put_off(piece, source)
        elif text in (r"\ProcessOptions", r"\ExecuteOptions"):
            stream.put(self._hooks[r"\DeclareOption"])
        elif text == r"\endinput":
            if source.is_sure:
                # TeX still reads the rest of the line.
                line, rest = piece.place.line, stream.drop()
                stream.put([one for one in rest[:1000] if one.place.line == line])
        elif _HIDER.fullmatch(text):
            stream.optional()
            self._hidden.add(spelled(stream.argument()))
        elif text.startswith(r"\begin{") and self._is_hidden(name := text[7:-1].removeprefix("@"), source):
            while (skipped := stream.take()) and skipped.text != f"\\end{{{name}}}":
                pass
            if not skipped:
                raise Malformed(f"\\begin{{{name}}} is never closed")
            source.macros.close(text.replace("begin", "end", 1))
        else:
            return False
        return True

    def _is_hidden(self, name: str, source: Expander) -> bool:
        begin = source.macros.get(f"\\{name}")
        commands = [piece.text for piece in begin.body] if isinstance(begin, Macro) else []
        hides = any(text in (r"\comment", r"\verbatim") and not source.macros.get(text) for text in commands)
        return hides or name in self._hidden

    def _put_off(self, hook: Piece, source: Expander) -> None:
        is_option = hook.text == r"\DeclareOption"
        if is_option and not source.stream.accept("*"):
            source.stream.argument()
        code = source.stream.argument()
        if is_option or not source.is_sure or source.macros.innermost == "}":
            code = [*made_by(hook, r"\if@unknown\relax"), *code, *made_by(hook, r"\fi")]
        if self.in_document and _HOOKS[hook.text] == "document":
            source.stream.put(code)
        else:
            self._hooks[hook.text] += code

    def _folders(self, source: Expander) -> list[Path]:
        extra = source.macros.get(r"\input@path")
        named = re.findall(r"\{([^{}]*)\}", spelled(extra.body)) if isinstance(extra, Macro) else []
        return [*self.open[-1][0].folders, self.folder, *(self.folder / name for name in named)]

    def _package(self, name: str, suffix: str, options: str, source: Expander) -> None:
        if name in source.macros.packages:
            return
        source.macros.packages.add(name)
        if (name, suffix) == ("subfiles", ".cls"):
            # A part that is checked alone has the preamble of its main file.
            if main := files.find([self.folder], options, f"{options}.tex"):
                self.open[-1] = self.open[-1][0]._replace(folders=(self.folder,)), source
                self.folder = main.parent
                self._nested(File(main, "preamble"))
        elif name in library.PACKAGES:
            carry_out(library.PACKAGES[name], source.macros)
        elif not files.WELL_KNOWN.fullmatch(Path(name).name) and (
            path := files.find(self._folders(source), name + suffix)
        ):
            outer, self._hooks[r"\DeclareOption"] = self._hooks[r"\DeclareOption"], []
            self._nested(File(path, "style", self.open[-1][0].folders))
            self._hooks[r"\DeclareOption"] = outer
            self.run_hooks("file", source)

    def _input(self, command: Piece, source: Expander) -> None:
        text, (file, _) = command.text, self.open[-1]
        inner, has_braces = file.folders, source.stream.accept("*") or source.stream.peek() == "{"
        name = files.file_name(command, source)
        if text.startswith(r"\sub") or text.endswith(("import", "from")):
            folder, name = (Path(name).parent, Path(name).name) if "file" in text else (Path(name), "")
            name = name or files.file_name(command, source)
            base = inner[0] if inner and text.startswith(r"\sub") else self.folder
            inner = (base / folder, *inner)
            folders = [inner[0], self.folder / folder]
        else:
            # TeX's own \input, without braces, knows nothing of imports.
            folders = self._folders(source) if has_braces else [self.folder]
        path = files.find(folders, f"{name}.tex", name)
        if text == r"\InputIfFileExists":
            branches: list[list[Piece]] = [[], []]
            with suppress(Malformed):
                branches = [source.stream.argument(), source.stream.argument()]
            reading, opening, closing = made_by(command, r"\input{}")
            again = [reading, opening, command._replace(text=name), closing] if path else []
            choose(source, command, bool(path) or None, [*branches[0], *again], branches[1])
        elif path:
            role = "part" if "subfile" in text else "style" if file.role == "style" else "text"
            self._nested(File(path, "style" if path.suffix == ".sty" else role, inner))
        elif not files.NOT_THE_AUTHORS.fullmatch(name):
            missing = folders[0] / (name if Path(name).suffix else f"{name}.tex")
            fault = (
                Malformed
                if source.is_sure and not (command.origin and command.origin.is_murky)
                else Unreadable
            )
            raise fault(f"{text} names {missing}, and there is no such file")

    def _nested(self, file: File) -> None:
        path = file.path
        if any(path.resolve() == other.path.resolve() for other, _ in self.open):
            raise Malformed(f"{path} is already being read: the files include each other in a cycle")
        if len(self.open) >= MAX_OPEN_FILES:
            raise Malformed(f"{path} is nested in more than {MAX_OPEN_FILES} files")
        if self.readings[path.resolve()] >= MAX_READINGS:
            raise Malformed(f"{path} is included more than {MAX_READINGS} times")
        self._read(file)
