import itertools
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

from symbolic_dkl import ClaimError
from symbolic_dkl.checker.workers import processes
from symbolic_dkl.checker.workers.processes import Outcome, Pool

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")


@pytest.fixture(scope="module", autouse=True)
def workers_that_can_import_the_tasks():
    processes.stop_idle()


def run(task, *args, timeout=60):
    with Pool(timeout) as pool:
        return pool.run(f"worker_tasks:{task}", *args)


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_worker_serves_many_calls():
    assert run("pid").value == run("pid").value != os.getpid()


def test_a_worn_worker_is_replaced(monkeypatch):
    monkeypatch.setattr(processes, "TASKS_PER_WORKER", 1)
    assert run("pid").value != run("pid").value


def test_a_worker_that_died_while_idle_is_replaced():
    pid = run("pid").value
    psutil.Process(pid).kill()
    assert eventually(lambda: not alive(pid) and processes._idle()[-1].process.poll() is not None)
    assert run("pid").value not in (pid, None)


def test_printing_does_not_disturb_the_replies():
    assert run("chatty").value == "heard"


def test_the_clock_kills_the_worker_and_the_last_value_stands():
    pid = run("pid").value
    outcome = run("hang", "first", "last", timeout=0.5)
    assert (outcome.value, outcome.timed_out, outcome.failure) == ("last", True, None)
    assert not alive(pid)


def test_the_clock_starts_after_the_imports(tmp_path, monkeypatch):
    (tmp_path / "slow_start.py").write_text("import time\ntime.sleep(1)\ndef task():\n    yield 1\n")
    monkeypatch.syspath_prepend(tmp_path)
    processes.stop_idle()
    with Pool(0.8) as pool:
        outcome = pool.run("slow_start:task")
    assert (outcome.value, outcome.timed_out) == (1, False)


@pytest.mark.parametrize(
    ("task", "argument", "value", "failure"),
    [
        ("crash", "reached", "reached", "its process ended with status 7"),
        ("throw", MemoryError(), None, "it ran out of memory"),
        ("throw", RecursionError(), None, "it nested too deeply"),
        ("throw", KeyError("k"), None, "internal error (KeyError: 'k')"),
    ],
)
def test_a_failure_is_named_and_loses_only_its_task(task, argument, value, failure):
    assert run(task, argument)._replace(seconds=0) == Outcome(value, 0, False, failure)
    assert run("chatty").value == "heard"


def test_later_items_run_behind_a_slow_one_and_answers_stay_in_order(tmp_path):
    # The first task can end only after the last has run.
    tasks = [("wait_for", tmp_path / "flag"), *[("chatty",)] * 50, ("touch", tmp_path / "flag")]
    with Pool(30, jobs=2) as pool:
        answers = list(pool.map(lambda task: pool.run(f"worker_tasks:{task[0]}", *task[1:]).value, tasks))
    assert answers == ["waited", *["heard"] * 50, "touched"]


def test_out_of_order_an_answer_does_not_wait_for_a_slow_one():
    is_heard = threading.Event()
    with Pool(1, jobs=3) as pool:
        answers = pool.map(lambda wait: wait(30), [is_heard.wait, str], in_order=False)
        assert next(answers) == "30"
        is_heard.set()
        assert list(answers) == [True]


def test_endless_input_is_read_only_a_bounded_way_ahead():
    numbers = itertools.count()
    with Pool(1, jobs=3) as pool:
        assert list(itertools.islice(pool.map(str, numbers), 3000)) == list(map(str, range(3000)))
    assert next(numbers) <= 3000 + processes.LOOKAHEAD + 3


def test_an_error_in_the_input_comes_after_the_answers_before_it():
    with Pool(1, jobs=2) as pool:
        answers = pool.map(str, (1 // n for n in (1, 0)))
        assert next(answers) == "1"
        with pytest.raises(ZeroDivisionError):
            next(answers)


@pytest.mark.parametrize(
    ("timeout", "jobs"), [(0, 1), (float("nan"), 1), (float("inf"), 1), ("5", 1), (1, 0)]
)
def test_senseless_settings_are_refused(timeout, jobs):
    with pytest.raises(ClaimError, match="timeout" if jobs else "jobs"):
        Pool(timeout, jobs)


def script(source):
    preamble = "import os\nfrom symbolic_dkl.checker.workers.processes import Pool\n"
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent), *sys.path])}
    return subprocess.Popen(
        [sys.executable, "-c", preamble + source], env=environment, stderr=subprocess.DEVNULL
    )


@posix
@pytest.mark.parametrize(
    ("name", "holding_the_lock", "timeout"),
    [("SIGINT", True, 600), ("SIGKILL", False, 600), ("SIGKILL", True, 1)],
)
def test_no_worker_outlives_its_parent(tmp_path, name, holding_the_lock, timeout):
    note = tmp_path / "pid"
    call = f"pool.run('worker_tasks:announce_and_spin', {str(note)!r}, {holding_the_lock})"
    # A job that a shell started in the background inherits an ignored SIGINT.
    parent = script(
        "import signal\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"with Pool({timeout}) as pool:\n    list(pool.map(lambda _: {call}, [1]))"
    )
    assert eventually(lambda: note.exists() and note.read_text().endswith("\n"))
    parent.send_signal(getattr(signal, name))
    parent.wait(30)
    assert eventually(lambda: not alive(int(note.read_text())))


@posix
def test_a_forked_child_gets_its_own_worker():
    parent = script(
        "pid = lambda: Pool(60).run('worker_tasks:pid').value\n"
        "first = pid()\n"
        "if not os.fork():\n    raise SystemExit(pid() in (first, None))\n"
        "assert os.wait()[1] == 0 and pid() == first"
    )
    assert parent.wait(60) == 0
