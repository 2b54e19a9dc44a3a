"""The files of a draft: their text, and which one a command names."""

import os
import re
from pathlib import Path

from symbolic_dkl.language.latex.errors import Malformed
from symbolic_dkl.language.latex.stream import Piece, Stream, spaced, spelled

MAX_CHARACTERS = 10_000_000
INPUTS = {r"\input", r"\include", r"\subfile", r"\import", r"\subimport", r"\InputIfFileExists"}
PACKAGES = {
    r"\usepackage": ".sty",
    r"\RequirePackage": ".sty",
    r"\documentclass": ".cls",
    r"\LoadClass": ".cls",
}
# Bytes that did not decode, and the zero bytes of UTF-16.
_NOT_UTF8 = re.compile("[\0\udc80-\udcff]")


def read_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
            text = file.read(MAX_CHARACTERS + 1)
    except OSError as error:
        raise Malformed(f"cannot read {path}: {error.strerror}") from None
    if len(text) > MAX_CHARACTERS:
        raise Malformed(f"{path} is longer than the limit of {MAX_CHARACTERS} characters")
    if found := _NOT_UTF8.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise Malformed(f"line {line} of {path} is not UTF-8 text: save the file as UTF-8")
    return text


def input_name(command: Piece, stream: Stream) -> str:
    """The file's name after one of INPUTS, with its macros not yet expanded."""
    if stream.peek() != "{":
        name = [stream.single()]
        while (piece := stream.take()) and not piece.is_blank and piece.text[0] not in "\\}":
            name.append(piece)
        stream.put([piece] if piece else [])
        return spelled(name)
    parts = ["".join(spaced(stream.argument())) for _ in range(2 if "import" in command.text else 1)]
    return "/".join(part.strip() for part in parts if part.strip())


def find(folder: Path, *names: str) -> Path | None:
    """The first of `names` that is a regular file."""
    paths = (Path(os.path.normpath(folder / name)) for name in names)
    # Unlike Path.is_file, this is also false for a name that is too long.
    return next((path for path in paths if os.path.isfile(path)), None)  # noqa: PTH113
