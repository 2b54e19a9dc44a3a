"""The hooks for a project that has set `symbolic_dkl_paths`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Iterator
from functools import cached_property
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import pytest

from symbolic_dkl.checker.files.suffixes import DRAFT_SUFFIXES
from symbolic_dkl.checker.workers.processes import MAX_TIMEOUT
from symbolic_dkl.core.errors import ClaimError
from symbolic_dkl.display.plain import printable
from symbolic_dkl.pytest_plugin.cases import VERDICT_PROPERTY, CaseItem, Source, readable
from symbolic_dkl.pytest_plugin.checks import Checks

if TYPE_CHECKING:
    from symbolic_dkl.drafts import Draft

NAME = "symbolic-dkl-collection"
# For each suffix, the `Source` that reads it. It is imported when such a file is met.
SOURCES = {
    ".py": "derivation_cases:Derivations",
    ".jsonl": "claim_cases:ClaimFiles",
    **dict.fromkeys(DRAFT_SUFFIXES, "draft_cases:Drafts"),
}
_SHARED = "symbolic_dkl_results"


class Collection:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.paths: list[Path] = [path.resolve() for path in config.getini("symbolic_dkl_paths")]
        for path in config.getini("symbolic_dkl_paths"):
            self._require_tests(path)
        option = "symbolic_dkl_allow_supported"
        self.allow_supported = bool(config.getoption(option) or config.getini(option))
        shared = getattr(config, "workerinput", {}).get(_SHARED)
        # A worker on another machine does not see the folder.
        self.checks = Checks(_timeout(config), Path(shared) if shared and Path(shared).is_dir() else None)
        self._sources: dict[tuple[Path, str], Source] = {}

    def _require_tests(self, path: Path) -> None:
        """A path that gives no tests would leave a run green with nothing checked."""
        if not path.exists():
            raise pytest.UsageError(f"symbolic_dkl_paths: there is no file or folder {path}")
        suffixes = {file.suffix for file in _files_at(path)} & SOURCES.keys()
        if suffixes.difference(DRAFT_SUFFIXES):
            return
        reached = (file for draft in self.drafts.values() for file in draft.files)
        if not any(file.is_relative_to(path.resolve()) for file in reached):
            raise pytest.UsageError(
                f"symbolic_dkl_paths: found no .py or .jsonl file at {path}, and no draft with a step"
            )

    @cached_property
    def drafts(self) -> dict[Path, Draft]:
        """They are read together, since one may `\\input` another."""
        from symbolic_dkl.drafts import read_drafts

        found = (file for path in self.paths for file in _files_at(path))
        files = [file for file in found if file.suffix in DRAFT_SUFFIXES]
        try:
            return read_drafts(files, self.config.getini("symbolic_dkl_preambles"))
        except ClaimError as error:
            raise pytest.UsageError(str(error)) from None

    def source_of(self, file: Path) -> Source | None:
        for path in self.paths if file.suffix in SOURCES else ():
            if file.is_relative_to(path):
                if (key := (path, file.suffix)) not in self._sources:
                    module, _, name = SOURCES[file.suffix].partition(":")
                    kind = getattr(import_module(f"{__package__}.{module}"), name)
                    self._sources[key] = kind(path, self)
                if self._sources[key].holds(file):
                    return self._sources[key]
        return None

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Generator[None, Any, Any]:
        others = yield
        # A link in a configured folder counts, and so does a link to a configured file.
        for file in (file_path.parent.resolve() / file_path.name, file_path.resolve()):
            if source := self.source_of(file):
                ours = CaseFile.from_parent(parent, path=file_path, source=source, file=file)
                # Pytest would also import, as a test module, any Python file named on its command line.
                return [ours, *(other for other in others if type(other) is not pytest.Module)]
        return others

    @cached_property
    def _shared_folder(self) -> str:
        folder = TemporaryDirectory(prefix="symbolic-dkl-", ignore_cleanup_errors=True)
        self.config.add_cleanup(folder.cleanup)
        return folder.name

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """Called by pytest-xdist for each of its workers."""
        node.workerinput[_SHARED] = self._shared_folder

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        passed = terminalreporter.stats.get("passed", ())
        names = [test.nodeid for test in passed if (VERDICT_PROPERTY, "supported") in test.user_properties]
        if names:
            terminalreporter.section("passed on spot-checks, without a proof", yellow=True)
            for name in sorted(names):
                terminalreporter.line(name)


class CaseFile(pytest.File):
    def __init__(self, *, source: Source, file: Path, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.source, self.file = source, file

    def collect(self) -> Iterator[CaseItem]:
        try:
            cases = list(self.source.cases(self.file))
        except ClaimError as error:
            raise self.CollectError(readable([str(error)], self.config)) from None
        allowed = collection_of(self.config).allow_supported
        taken: Counter[str] = Counter()
        for case in cases:
            name = printable(case.name).replace("::", ":")
            while taken[name]:
                taken[name] += 1
                name = f"{name}:{taken[name]}"
            taken[name] = 1
            yield CaseItem.from_parent(self, name=name, case=case, allow_supported=allowed)


def collection_of(config: pytest.Config) -> Collection:
    collection = config.pluginmanager.get_plugin(NAME)
    assert isinstance(collection, Collection)
    return collection


def _files_at(path: Path) -> list[Path]:
    """Hidden files and folders, such as a virtual environment, are left out."""
    found = (file for file in sorted(path.rglob("*")) if "/." not in f"/{file.relative_to(path).as_posix()}")
    return [file for file in found if file.is_file()] if path.is_dir() else [path]


def _timeout(config: pytest.Config) -> float:
    text = config.getoption("symbolic_dkl_timeout") or config.getini("symbolic_dkl_timeout")
    try:
        if 0 < (seconds := float(text)) <= MAX_TIMEOUT:
            return seconds
    except ValueError:
        pass
    raise pytest.UsageError(
        f"the symbolic-dkl timeout is a number of seconds, above 0 and at most {MAX_TIMEOUT}, not {text!r}"
    )
