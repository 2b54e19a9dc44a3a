"""Noticing that a draft was saved."""

import time
from collections.abc import Iterable
from pathlib import Path

PAUSE = 0.05


class Watch:
    """It polls, which works on every file system, and with editors that save by renaming."""

    def __init__(self) -> None:
        self._started = time.time_ns()
        self._stamps: dict[Path, tuple[int, int] | None] = {}

    def add(self, files: Iterable[Path]) -> None:
        """One that was saved since the watch began may have been read earlier, so it counts as changed."""
        for file in files:
            stamp = _stamp(file)
            is_fresh = stamp and self._started < stamp[0] <= time.time_ns()
            self._stamps.setdefault(file, None if is_fresh else stamp)

    def has_changed(self) -> bool:
        return any(_stamp(file) != stamp for file, stamp in self._stamps.items())

    def wait(self) -> None:
        while not self.has_changed():
            time.sleep(PAUSE)
        # An editor may save in several writes.
        time.sleep(PAUSE)


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size
