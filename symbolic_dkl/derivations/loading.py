"""Finding the results that Python modules define: the paper's own, or a user's."""

import re
import sys
import traceback
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location
from itertools import count, takewhile
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.derivations.items import listed
from symbolic_dkl.derivations.statements import Theorem

Held = TypeVar("Held")
_PAPER = "symbolic_dkl.proofs"
_SKIPPED = ("test_*", "*_test.py", "conftest.py", "setup.py", "__main__.py", ".*")
_serial = count(1)
# What to write instead, where Python's own message leaves a mathematician guessing.
_ADVICE = {
    "cannot determine truth value of Relational": "write 0 < x < 1 as two hypotheses or with And",
    "unsupported operand type(s) for ^": "a power is written **",
    "Proposition.__call__() takes": "name each term, as in lemma(eps=eps/2)",
}


def paper_results() -> list[Theorem]:
    """The results of Zhang & Zhang (2023), in the paper's order."""
    folder = Path(import_module(_PAPER).__path__[0])
    with _errors_located(folder):
        return _in_order(_held_by((_run(file, folder, _PAPER) for file in _sources(folder)), Theorem))


def results_in(path: Path, *, required: bool = True) -> list[Theorem]:
    """Run a Python file, or those of a folder, and give the results that they define at module level."""
    if not path.exists():
        raise ClaimError(f"{path}: there is no such file or folder")
    if not path.is_dir() and path.suffix != ".py":
        raise ClaimError(f"{path} is not a Python file; `check --file` reads a file of claims")
    folder = Folder(path if path.is_dir() else path.parent)
    files = folder.modules if path.is_dir() else [folder.path / path.name]
    found = [theorem for file in files for theorem in folder.results_of(file)]
    if required and not found:
        raise ClaimError(f"{path} has no results: assign a Theorem to a name at the top level of a .py file")
    return _in_order(found)


class Folder:
    """A user's modules, imported under a fresh name. Each runs once, when it is first needed."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        self.modules = _sources(self.path)
        self._package = f"_symbolic_dkl_folder_{next(_serial)}"

    def results_of(self, file: Path) -> list[Theorem]:
        """The results that one module defines, without those that it imports."""
        return self.defined_by(file, Theorem)

    def defined_by(self, file: Path, kind: type[Held]) -> list[Held]:
        with _errors_located(self.path), _as_package(self.path, self._package):
            module = _run(file, self.path, self._package)
        # Modules stand in the order in which they finished, so a result's own comes before its importers.
        related = (
            other
            for name, other in list(sys.modules.items())
            if name.partition(".")[0] == self._package or name.startswith(_PAPER)
        )
        imported = set(_held_by(takewhile(lambda other: other is not module, related), kind))
        return [value for value in _held_by([module], kind) if value not in imported]


def known_id(wanted: str, known: Iterable[str]) -> str:
    """The known id that `wanted` is, in any case. Otherwise the error names the nearest."""
    ids = {name.lower(): name for name in known}
    if wanted in ids.values():
        return wanted
    if wanted.lower() in ids:
        return ids[wanted.lower()]
    nearest = get_close_matches(wanted.lower(), ids, n=1, cutoff=0)
    hint = f": the nearest id is {ids[nearest[0]]}" if nearest else ""
    raise ClaimError(f"there is no result, step or folder {wanted}{hint}")


def _sources(folder: Path) -> list[Path]:
    """The modules of a folder and of the packages in it."""
    entries = [entry for entry in sorted(folder.iterdir()) if not any(map(entry.match, _SKIPPED))]
    packages = [entry for entry in entries if (entry / "__init__.py").is_file()]
    files = [entry for entry in entries if entry.suffix == ".py" and entry.is_file()]
    return [*files, *(file for package in packages for file in _sources(package))]


def _run(file: Path, folder: Path, package: str) -> ModuleType:
    parts = [part for part in file.relative_to(folder).with_suffix("").parts if part != "__init__"]
    if not any("." in part for part in parts):
        return import_module(".".join([package, *parts]))
    # A file such as lemma-5.3.py has no name that could be imported.
    spec = spec_from_file_location(".".join([package, *(part.replace(".", "-") for part in parts)]), file)
    assert spec
    return _executed(spec)


def _executed(spec: ModuleSpec) -> ModuleType:
    module = sys.modules[spec.name] = module_from_spec(spec)
    try:
        if spec.loader:
            spec.loader.exec_module(module)
    finally:
        del sys.modules[spec.name]
    # As after an import: listed only if it ran, and behind what it imported.
    sys.modules[spec.name] = module
    return module


def _held_by(modules: Iterable[ModuleType], kind: type[Held]) -> list[Held]:
    values = (item for module in modules for value in vars(module).values() for item in listed(value))
    return list(dict.fromkeys(value for value in values if isinstance(value, kind)))


def _in_order(theorems: Sequence[Theorem]) -> list[Theorem]:
    """By number: 4, 4.2, 4.10, then appendices such as B.1, then the unnumbered as they were found."""

    def key(theorem: Theorem) -> tuple[bool, str, list[int]]:
        number = re.search(r"(?:^|-)(?:([A-Z])\.)?(\d+(?:\.\d+)*)$", theorem.id)
        return (False, number[1] or "", [*map(int, number[2].split("."))]) if number else (True, "", [])

    return sorted(theorems, key=key)


class _PlainNames(MetaPathFinder, Loader):
    """Makes `import notation` give the same module as `from . import notation`, so that it runs once."""

    def __init__(self, folder: Path, package: str) -> None:
        inside = [entry.stem for entry in folder.iterdir() if entry.suffix == ".py" or _has_python(entry)]
        homes = {folder.name: package} | {name: f"{package}.{name}" for name in inside}
        taken = {*sys.stdlib_module_names, *sys.modules}
        self.homes = {name: home for name, home in homes.items() if name not in taken}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name.partition(".")[0] in self.homes else None

    def exec_module(self, module: ModuleType) -> None:
        first, dot, rest = module.__name__.partition(".")
        sys.modules[module.__name__] = import_module(self.homes[first] + dot + rest)


def _has_python(folder: Path) -> bool:
    return any(folder.glob("*.py"))


@contextmanager
def _as_package(folder: Path, package: str) -> Iterator[None]:
    """Make a folder importable under this name."""
    start = folder / "__init__.py"
    spec = spec_from_file_location(package, start) if start.is_file() else ModuleSpec(package, None)
    assert spec
    spec.submodule_search_locations = [str(folder)]
    finder, caching = _PlainNames(folder, package), sys.dont_write_bytecode
    sys.meta_path.insert(0, finder)
    # Cached bytecode misses an edit that keeps a file's size and comes within the same second.
    sys.dont_write_bytecode = True
    try:
        if package not in sys.modules:
            _executed(spec)
        yield
    finally:
        sys.dont_write_bytecode = caching
        sys.meta_path.remove(finder)
        for name in [name for name in sys.modules if name.partition(".")[0] in finder.homes]:
            del sys.modules[name]


@contextmanager
def _errors_located(folder: Path) -> Iterator[None]:
    """Whatever a module raises becomes bad input, at the last line of the folder that ran."""
    try:
        yield
    except SyntaxError as error:
        raise ClaimError(f"{error.filename or folder}:{error.lineno}: SyntaxError: {error.msg}") from error
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        inside = [f for f in frames if f.filename != __file__ and Path(f.filename).is_relative_to(folder)]
        place = f"{inside[-1].filename}:{inside[-1].lineno}" if inside else str(folder)
        cause = str(error) if isinstance(error, ClaimError) else f"{type(error).__name__}: {error}"
        cause += "".join(f"; {advice}" for message, advice in _ADVICE.items() if message in cause)
        raise ClaimError(cause if cause.startswith(str(folder)) else f"{place}: {cause}") from error
