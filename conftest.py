"""No test reads or writes the user's cache, or that of another test."""

import secrets

import pytest


@pytest.fixture(autouse=True, scope="session")
def caches(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SYMBOLIC_DKL_CACHE", str(folder := tmp_path_factory.mktemp("caches")))
        yield folder


@pytest.fixture(autouse=True)
def own_cache(caches, monkeypatch):
    monkeypatch.setenv("SYMBOLIC_DKL_CACHE", str(caches / secrets.token_hex()))
