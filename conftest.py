"""What all tests share. None reads or writes the user's cache, or that of another test."""

import gc
import secrets

import pytest

from symbolic_dkl.checker.workers.processes import OBJECTS_PER_COLLECTION


def pytest_collection_finish():
    """Most searches run in this process, so it collects garbage as seldom as a worker does."""
    gc.freeze()
    gc.set_threshold(OBJECTS_PER_COLLECTION)


@pytest.fixture(autouse=True, scope="session")
def caches(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SYMBOLIC_DKL_CACHE", str(folder := tmp_path_factory.mktemp("caches")))
        yield folder


@pytest.fixture(autouse=True)
def own_cache(caches, monkeypatch):
    monkeypatch.setenv("SYMBOLIC_DKL_CACHE", str(caches / secrets.token_hex()))
