"""The cache gives back only what a worker answered to the same question, whatever happens to its files."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event

import pytest

from symbolic_dkl.checker.options import VERDICT_ONLY
from symbolic_dkl.checker.workers.processes import Outcome, Pool
from symbolic_dkl.drafts import read_draft
from symbolic_dkl.drafts.loop import cache
from symbolic_dkl.drafts.loop.cache import CachedPool, Store, cache_folder
from symbolic_dkl.drafts.loop.rereading import reread
from symbolic_dkl.drafts.text.sorts import Region
from symbolic_dkl.drafts.text.walk import Walk
from symbolic_dkl.language.latex.documents.document import read_document


@pytest.fixture
def ask(monkeypatch):
    """Gives the answers of one run, and the questions that reached a worker."""

    def run(*questions, timeout=10, **outcome):
        asked = []

        def work(pool, task, question):
            asked.append(question)
            return Outcome(f"answer to {question}", 0.1, **outcome)

        monkeypatch.setattr(Pool, "run", work)
        with CachedPool(timeout) as pool:
            assert [pool.run("task", one).value for one in questions] == [f"answer to {q}" for q in questions]
        return asked

    return run


def test_a_question_is_asked_once_for_a_timeout_and_a_program(ask, monkeypatch):
    assert (ask("a", "b", "a"), ask("b", "c"), ask("a", timeout=20)) == (["a", "b"], ["c"], ["a"])
    monkeypatch.setattr(cache, "_program", lambda: b"another version")
    assert ask("a") == ["a"]


def test_a_timeout_is_kept_and_a_killed_worker_is_not(ask):
    ask("slow", timed_out=True)
    ask("killed", failure="its process ended with status -9")
    assert ask("slow", "killed") == ["killed"]


@pytest.mark.parametrize(
    "forgery",
    [
        "UPDATE answers SET value = CAST(replace(value, 'answer to a', 'answer to b') AS BLOB)",
        "UPDATE answers SET (value, signature) = (SELECT value, signature FROM answers ORDER BY stored DESC)",
        "UPDATE answers SET signature = NULL",
        "UPDATE answers SET value = CAST(x'ff' AS TEXT)",
        "ALTER TABLE answers DROP COLUMN signature",
    ],
)
def test_an_edited_entry_is_not_used(ask, forgery):
    ask("a", "b")
    with closing(sqlite3.connect(cache_folder() / "answers.sqlite")) as database, database:
        database.execute(forgery)
    assert (ask("a"), ask("a")) == (["a"], [])


@pytest.mark.parametrize("name", ["answers.sqlite", "secret"])
@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: data[::-1], lambda _: b""]
)
def test_a_damaged_file_is_replaced(ask, name, damage):
    ask("a")
    file = cache_folder() / name
    file.write_bytes(damage(file.read_bytes()))
    assert (ask("a"), ask("a")) == (["a"], [])


def test_a_folder_that_cannot_be_made_costs_only_time(ask):
    cache_folder().write_text("a file")
    assert ask("a", "a") == ["a", "a"]
    assert cache_folder().read_text() == "a file"


def test_runs_at_once_keep_each_others_entries():
    def fill(run):
        with closing(Store(cache_folder())) as store:
            for number in range(20):
                store.put(bytes([run, number]), bytes([number]))

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(fill, range(4)))
    with closing(Store(cache_folder())) as store:
        assert all(store.get(bytes([run, n])) == bytes([n]) for run in range(4) for n in range(20))


def test_the_oldest_entries_go(ask, monkeypatch):
    monkeypatch.setattr(cache, "MAX_ENTRIES", 2)
    ask("a", "b", "c")
    assert ask("c", "b", "a") == ["a"]


PAPER = r"""Let $A \in %s$.
\begin{proof} \[ A B = B A \] \end{proof}
\begin{proof} Let $u \in %s$. \[ u v \le %s \] \end{proof}"""


@pytest.mark.parametrize(
    ("edited", "surveyed"),
    [
        ((r"\mathbb{R}", r"\mathbb{R}", "1"), 0),
        ((r"\mathbb{R}", r"\mathbb{R}", "2"), 1),
        ((r"\mathbb{R}^{d \times d}", r"\mathbb{R}", "1"), 3),
        ((r"\mathbb{R}", r"\mathbb{Z}", "1"), 3),
    ],
)
def test_the_sorts_of_a_proofs_names_are_kept_until_an_edit_may_change_them(
    tmp_path, monkeypatch, edited, surveyed
):
    path, worked, excerpts = tmp_path / "paper.tex", [], Region.excerpts
    monkeypatch.setattr(Region, "excerpts", lambda *args: worked.append(1) or excerpts(*args))
    monkeypatch.setattr(CachedPool, "begin", lambda *_: None)

    def jobs(parts):
        path.write_text(PAPER % parts)
        worked.clear()
        with CachedPool(10) as pool:
            return [step.job for step in reread(Walk(read_document(path)).read(), pool, VERDICT_ONLY).steps]

    jobs((r"\mathbb{R}", r"\mathbb{R}", "1"))
    again, count = jobs(edited), len(worked)
    assert again == [step.job for step in read_draft(path).steps]
    assert count == surveyed


def test_a_question_that_was_begun_is_not_asked_again(ask, monkeypatch):
    ask("old")
    asked, has_begun, may_end = [], Event(), Event()

    def work(pool, task, question):
        asked.append(question)
        has_begun.set()
        return Outcome(may_end.wait(60) and question, 0.1)

    monkeypatch.setattr(Pool, "run", work)
    with CachedPool(10) as pool, ThreadPoolExecutor(1) as thread:
        pool.begin("task", [("old",), ("new",), ("later",)])
        assert has_begun.wait(60)
        answer = thread.submit(pool.run, "task", "new")
        may_end.set()
        assert (answer.result().value, asked) == ("new", ["new"])
