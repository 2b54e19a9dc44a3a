import sys

import pytest

from symbolic_dkl import ClaimError
from symbolic_dkl.derivations.loading import known_id, paper_results, results_in

HEAD = "from symbolic_dkl.derivations import *\n"


def result(name, variable="RESULT"):
    return f"{HEAD}{variable} = Theorem({name!r}, 'A title', Statement('x**2 >= 0'))\n"


@pytest.fixture
def folder(tmp_path):
    def write(files):
        for name, text in files.items():
            (tmp_path / "draft" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "draft" / name).write_text(text, encoding="utf-8")
        return tmp_path / "draft"

    return write


def ids(path):
    return [theorem.id for theorem in results_in(path)]


def test_results_come_in_the_order_of_their_numbers(folder):
    names = ["eq-4", "theorem-4.2", "lemma-4.10", "lemma-B.1", "hoeffding"]
    assert ids(folder({f"m{i}.py": result(name) for i, name in enumerate(reversed(names))})) == names


def test_the_paper_is_in_its_order():
    names = [theorem.id for theorem in paper_results()]
    landmarks = ["example-3.1", "eq-4", "lemma-4.1", "theorem-4.3", "lemma-5.3", "theorem-7.1", "lemma-B.1"]
    assert [name for name in names if name in landmarks] == landmarks


@pytest.mark.parametrize(
    "line",
    [
        "from .base import RESULT",
        "from base import RESULT",
        "import base; RESULT = base.RESULT",
        "from draft.base import RESULT",
        "from part.inner import RESULT",
    ],
)
def test_a_module_runs_once_however_it_is_imported(folder, line, capsys):
    files = {
        "a.py": line,
        "base.py": result("lemma-1") + "print('ran')",
        "part/__init__.py": "",
        "part/inner.py": "from ..base import RESULT",
    }
    assert ids(folder(files)) == ["lemma-1"]
    assert capsys.readouterr().out == "ran\n"


def test_a_file_gives_its_own_results_only(folder):
    path = folder(
        {"base.py": result("lemma-1"), "lemma-2.1.py": "from base import *\n" + result("lemma-2.1", "R")}
    )
    assert ids(path / "lemma-2.1.py") == ["lemma-2.1"]
    assert ids(path) == ["lemma-1", "lemma-2.1"]


def test_tests_are_skipped_and_lists_are_read(folder):
    files = dict.fromkeys(("test_a.py", "a_test.py", "conftest.py", ".#a.py", "venv/a.py"), "1 / 0")
    listed = "\ufeff" + result("lemma-1") + "RESULT = [RESULT]\r\n"
    assert ids(folder({**files, "a.py": listed})) == ["lemma-1"]


def test_loading_leaves_imports_as_they_were(folder):
    path = folder({"a.py": "from base import RESULT", "base.py": result("lemma-1")})
    before = list(sys.path), list(sys.meta_path), sys.dont_write_bytecode
    assert ids(path) == ["lemma-1"]
    assert ids(folder({"base.py": result("lemma-2")})) == ["lemma-2"]
    assert (sys.path, sys.meta_path, sys.dont_write_bytecode) == before
    assert "base" not in sys.modules
    assert not (path / "__pycache__").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n1 / 0", r"b\.py:2: ZeroDivisionError"),
        ("\nx = (", r"b\.py:2: SyntaxError"),
        ("\nraise SystemExit(0)", r"b\.py:2: SystemExit"),
        ("\nimport not_installed", r"b\.py:2: ModuleNotFoundError"),
        (HEAD + "Erratum('typo', '')", r"^[^:]*b\.py:2: the kind of an erratum"),
        ("", "draft has no results"),
    ],
)
def test_a_broken_module_is_located(folder, text, message):
    with pytest.raises(ClaimError, match=message):
        results_in(folder({"a.py": "import b", "b.py": text}))


def test_other_paths_are_refused(folder):
    path = folder({"claims.txt": "x >= 0"})
    with pytest.raises(ClaimError, match="not a Python file"):
        results_in(path / "claims.txt")
    with pytest.raises(ClaimError, match="no such file or folder"):
        results_in(path / "missing.py")


def test_an_id_is_matched_in_any_case_or_its_nearest_is_named():
    assert known_id("LEMMA-b.1", ["lemma-B.1", "lemma-5.3"]) == "lemma-B.1"
    with pytest.raises(ClaimError, match="the nearest id is lemma-5.3"):
        known_id("lemma_5_3", ["lemma-B.1", "lemma-5.3", "theorem-5.4"])
