"""The pytest plugin. Pytest loads this module in every project, so it only declares the options.

PYTEST_DONT_REWRITE
"""

from __future__ import annotations

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    allow = "Let a claim pass on spot-checks alone, with the verdict 'supported'."
    timeout = "Seconds for each claim or step (default: 60)."
    parser.addini("symbolic_dkl_paths", "Derivations, claim files and drafts, or their folders.", "paths")
    parser.addini("symbolic_dkl_preambles", "Files with the macros that the drafts use.", "paths")
    parser.addini("symbolic_dkl_allow_supported", allow, "bool", default=False)
    parser.addini("symbolic_dkl_timeout", timeout, default="60")
    group = parser.getgroup("symbolic-dkl")
    group.addoption("--symbolic-dkl-allow-supported", action="store_true", help=allow)
    group.addoption("--symbolic-dkl-timeout", metavar="SECONDS", help=timeout)


def pytest_configure(config: pytest.Config) -> None:
    if config.getini("symbolic_dkl_paths"):
        from symbolic_dkl.pytest_plugin.collection import NAME, Collection

        config.pluginmanager.register(Collection(config), NAME)
