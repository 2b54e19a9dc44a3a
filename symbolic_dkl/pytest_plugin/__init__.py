"""The pytest plugin. Pytest loads this module in every project, so it only declares the options.

PYTEST_DONT_REWRITE
"""

from __future__ import annotations

from typing import Literal

import pytest

# Pytest 6 has no options of the type "paths", and must still run projects that do not use the plugin.
_HAS_PATHS = int(pytest.__version__.partition(".")[0]) >= 7


def pytest_addoption(parser: pytest.Parser) -> None:
    allow = "Let a claim pass on spot-checks alone, with the verdict 'supported'."
    timeout = "Seconds for each claim or step (default: 60)."
    paths: Literal["paths", "args"] = "paths" if _HAS_PATHS else "args"
    parser.addini("symbolic_dkl_paths", "Derivations, claim files and drafts, or their folders.", paths)
    parser.addini("symbolic_dkl_preambles", "Files with the macros that the drafts use.", paths)
    parser.addini(
        "symbolic_dkl_baseline", "The file of the open steps and suspects that are accepted.", paths
    )
    parser.addini("symbolic_dkl_allow_supported", allow, "bool", default=False)
    parser.addini("symbolic_dkl_timeout", timeout, default="60")
    group = parser.getgroup("symbolic-dkl")
    group.addoption("--symbolic-dkl-allow-supported", action="store_true", help=allow)
    group.addoption("--symbolic-dkl-timeout", metavar="SECONDS", help=timeout)


def pytest_configure(config: pytest.Config) -> None:
    if config.getini("symbolic_dkl_paths"):
        if not _HAS_PATHS:
            raise pytest.UsageError(f"symbolic_dkl_paths needs pytest 8 or later, not {pytest.__version__}")
        from symbolic_dkl.pytest_plugin.collection import NAME, Collection

        config.pluginmanager.register(Collection(config), NAME)
