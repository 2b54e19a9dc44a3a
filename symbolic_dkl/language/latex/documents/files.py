"""The files of a draft: their text, and which one a command names."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from symbolic_dkl.language.latex.errors import Malformed
from symbolic_dkl.language.latex.macros.expansion import Expander
from symbolic_dkl.language.latex.places import Source
from symbolic_dkl.language.latex.stream import Piece, spelled

MAX_CHARACTERS = 10_000_000
INPUT = re.compile(
    r"\\(?:input|include|subfile(?:include)?|InputIfFileExists|(?:sub)?(?:import|inputfrom|includefrom))"
)
PACKAGES = {
    r"\usepackage": ".sty",
    r"\RequirePackage": ".sty",
    r"\documentclass": ".cls",
    r"\LoadClass": ".cls",
}
# Files that come with TeX, and those that a program makes. Neither holds a step.
NOT_THE_AUTHORS = re.compile(
    r"(?:glyphtounicode(?:-\w+)?|epsf|psfig|xy(?:pic)?|pdfcolor|amssym|supp-pdf|miniltx|insbox|binhex|pictex"
    r"|random|ushyphex|tikz|pstricks)(?:\.tex)?|.*\.(?:def|cfg|clo|fd|sty|bbl|aux|pgf|tikz|pdf_tex|pdf_t|pstex_t)"
)
# A copy of one of these beside the draft is not read: they define no mathematics, or the reader knows them.
WELL_KNOWN = re.compile(
    "algorithm.*|algpseudocode|natbib|fancyhdr|hyperref|url|x?color|ams(?:math|thm|symb|fonts)|cleveref|etoolbox"
    "|x?ifthen|xparse|(?:sub)?caption|subfig(?:ure)?|enumitem|thm(?:tools|-restate)|ntheorem|lineno|microtype"
)


def read_source(path: Path) -> Source:
    """A byte that is not UTF-8 matters only within a formula, which is then not read."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(MAX_CHARACTERS + 1)
    except OSError as error:
        raise Malformed(f"cannot read {path}: {error.strerror}") from None
    if len(text) > MAX_CHARACTERS:
        raise Malformed(f"{path} is longer than the limit of {MAX_CHARACTERS} characters")
    source = Source(str(path), text)
    if "\0" in text:
        line = source.place(text.index("\0")).line
        raise Malformed(f"line {line} of {path} is not UTF-8 text: save the file as UTF-8")
    return source


def file_name(command: Piece, source: Expander) -> str:
    """The next argument, or the next word, as the name of a file."""
    stream = source.stream
    if stream.peek() == "{":
        name = stream.argument()
    else:
        name = [stream.single()]
        while (piece := stream.take()) and (piece.is_ignored or not piece.is_blank) and piece.text != "}":
            if piece.text[0] == "%" or (piece.text[0] == "\\" and not source.meaning(piece)):
                break
            name.append(piece)
        stream.put([piece] if piece else [])
    return spelled(piece for piece in source.expanded(command, name) if not piece.is_ignored).replace('"', "")


def find(folders: Iterable[Path], *names: str) -> Path | None:
    """The first regular file of one of the names, in the first folder that has one."""
    paths = (Path(os.path.normpath(folder / name)) for folder in folders for name in names)
    # Unlike Path.is_file, this is also false for a name that is too long.
    return next((path for path in paths if os.path.isfile(path)), None)  # noqa: PTH113
