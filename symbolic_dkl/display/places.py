"""Places without their folders. A page is passed on, so it should not tell where its author keeps files."""

import re
from collections.abc import Iterable
from pathlib import PurePath, PureWindowsPath

_FOLDER_OF_A_STEP = re.compile(r"^(the step .*? \().*?[/\\](?=[^/\\]+:\d+\) is )")


def file_and_line(place: str) -> str:
    r"""The end of a place, on any system.

    >>> file_and_line(r"C:\Users\me\lemma.py:3"), file_and_line("/home/me/lemma.py:3")
    ('lemma.py:3', 'lemma.py:3')
    """
    return PureWindowsPath(place).name


def without_folder(reason: str) -> str:
    r"""The reason for a status, which may say where a step stands.

    >>> without_folder(r"the step a (\\server\files (old)\lemma.py:3) is refuted: false at x = 1/2")
    'the step a (lemma.py:3) is refuted: false at x = 1/2'
    """
    return _FOLDER_OF_A_STEP.sub(r"\1", reason)


def without_folders(text: str, folders: Iterable[PurePath]) -> str:
    r"""The text, with each path in it starting after the innermost of these folders that holds it.

    >>> without_folders(r"see C:\me\parts\a.tex:3", [PureWindowsPath("C:/me")])
    'see parts\\a.tex:3'
    >>> without_folders("x/a.tex has x/2", [PurePath("x")])
    'a.tex has x/2'
    """
    # A relative folder could be a name in a formula, unless a file follows.
    starts = "|".join(
        re.escape(str(folder)) + r"[/\\]" + ("" if folder.is_absolute() else r"(?=[^:]*?\w\.[A-Za-z])")
        for folder in sorted(folders, reverse=True)
        if folder.name
    )
    return re.sub(rf"(?<![\w./\\])(?:{starts})", "", text)
