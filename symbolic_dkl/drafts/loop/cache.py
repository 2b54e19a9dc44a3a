"""What the workers answered before, kept in the user's cache folder.

An answer is stored under a hash of its question and of this program, and signed with a secret of that folder.
So an entry that is damaged, edited or moved is never used: a verdict from here is one that the core accepted.
"""

import hashlib
import hmac
import os
import pickle
import secrets
import sqlite3
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_cache_path

from symbolic_dkl.checker.workers.processes import Outcome, Pool
from symbolic_dkl.core.errors import ClaimError

FOLDER_VARIABLE = "SYMBOLIC_DKL_CACHE"
MAX_ENTRIES = 20_000
_LIBRARIES = ("z3-solver", "python-flint", "sympy", "mpmath")
Answer = TypeVar("Answer")


def cache_folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or user_cache_path("symbolic-dkl"))


@cache
def _program() -> bytes:
    """Changes with any of its files, and not only with its version number."""
    digest = hashlib.sha256(repr([sys.version, *map(version, _LIBRARIES)]).encode())
    for folder, subfolders, names in os.walk(Path(__file__).parents[2]):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__", "display", "cli", "kernels"})
        for name in sorted(names):
            digest.update(Path(folder, name).read_bytes())
    return digest.digest()


def _key(question: object) -> bytes:
    return hashlib.sha256(_program() + ascii(question).encode()).digest()


class Store:
    """Signed values under keys. Whatever goes wrong with its files costs only time."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.Lock()
        self._database: sqlite3.Connection | None = None
        self._secret = b""
        self._turns: dict[bytes, threading.Lock] = {}
        # Why nothing could be kept, if so.
        self.fault = ""

    def get(self, key: bytes) -> bytes | None:
        for value, signature in self._execute("SELECT value, signature FROM answers WHERE key = ?", key):
            is_whole = isinstance(value, bytes) and isinstance(signature, bytes)
            if is_whole and hmac.compare_digest(signature, self._signature(key, value)):
                return bytes(value)
        return None

    def put(self, key: bytes, value: bytes) -> None:
        # The secret is known once the database is open.
        self._execute("SELECT 1")
        row = key, value, self._signature(key, value), time.time()
        self._execute("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?)", *row)

    def recalled(self, question: object) -> Any:
        """None if nothing is kept. The `repr` of the question must say all that it is."""
        stored = self.get(_key(question))
        return None if stored is None else pickle.loads(stored)

    def keep(self, question: object, answer: object) -> None:
        self.put(_key(question), pickle.dumps(answer))

    def answer(
        self,
        question: object,
        work: Callable[[], Answer],
        is_lasting: Callable[[Answer], bool] = lambda _: True,
    ) -> Answer:
        """Worked out only once, however many threads ask."""
        key = _key(question)
        with self._turns.setdefault(key, threading.Lock()):
            if (stored := self.get(key)) is not None:
                known: Answer = pickle.loads(stored)
                return known
            if is_lasting(found := work()):
                self.put(key, pickle.dumps(found))
            return found

    def close(self) -> None:
        """Beyond its size, the oldest entries go."""
        if self._database and self._database.total_changes:
            newest = "SELECT stored FROM answers ORDER BY stored DESC LIMIT 1 OFFSET ?"
            self._execute(f"DELETE FROM answers WHERE stored <= ({newest})", MAX_ENTRIES)
        with self._lock:
            self._disconnect()

    def _signature(self, key: bytes, value: bytes) -> bytes:
        return hmac.digest(self._secret, key + value, "sha256")

    def _execute(self, statement: str, *values: object) -> Sequence[Any]:
        with self._lock:
            for is_second_try in () if self.fault else (False, True):
                try:
                    self._database = self._database or self._connect()
                    return self._database.execute(statement, values).fetchall()
                except (OSError, sqlite3.Error, UnicodeError) as error:
                    self._disconnect()
                    if is_second_try:
                        self.fault = str(error)
                    elif _is_damage(error):
                        with suppress(OSError):
                            (self._folder / "answers.sqlite").unlink()
            return []

    def _connect(self) -> sqlite3.Connection:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._database = database = sqlite3.connect(
            self._folder / "answers.sqlite", timeout=30, isolation_level=None, check_same_thread=False
        )
        # After a power cut, the signatures tell what is whole.
        database.execute("PRAGMA synchronous = OFF")
        database.execute(
            "CREATE TABLE IF NOT EXISTS answers (key BLOB PRIMARY KEY, value, signature, stored)"
        )
        database.execute("CREATE INDEX IF NOT EXISTS by_age ON answers (stored)")
        # Under the database's lock, two runs that start at once agree on the secret.
        database.execute("BEGIN IMMEDIATE")
        file = self._folder / "secret"
        if not file.is_file() or file.stat().st_size < 32:
            file.touch(mode=0o600)
            file.write_bytes(secrets.token_bytes(32))
        self._secret = file.read_bytes()
        database.execute("COMMIT")
        return database

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
            self._database = None


def _is_damage(error: Exception) -> bool:
    """As opposed to a folder that is locked, full or not to be written."""
    names = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR", "SQLITE_CONSTRAINT")
    return not isinstance(error, OSError) and getattr(error, "sqlite_errorname", names[0]).startswith(names)


class CachedPool(Pool):
    """A pool that asks no question twice."""

    def __init__(self, timeout: float, jobs: int = 1) -> None:
        super().__init__(timeout, jobs)
        self.store = Store(cache_folder())
        self._seats = threading.Semaphore(jobs)

    def __exit__(self, *exception: object) -> None:
        super().__exit__(*exception)
        self.store.close()

    def run(self, task: str, *args: Any) -> Outcome:
        def work() -> Outcome:
            with self._seats:
                return Pool.run(self, task, *args)

        # A worker that was killed, as by Ctrl-C, says nothing about the question.
        return self.store.answer(self._question(task, args), work, lambda outcome: not outcome.failure)

    def begin(self, task: str, arguments: Iterable[tuple[Any, ...]]) -> None:
        """Set each worker to one of the first that have no answer, and do not wait."""

        def ask(*args: Any) -> None:
            # Whoever needs the answer meets the same error.
            with suppress(ClaimError, RuntimeError):
                self.run(task, *args)

        new = (args for args in arguments if self.store.get(_key(self._question(task, args))) is None)
        for args in islice(new, self.jobs):
            threading.Thread(target=ask, args=args, daemon=True).start()

    def _question(self, task: str, args: tuple[Any, ...]) -> object:
        return task, args, float(self.timeout)
