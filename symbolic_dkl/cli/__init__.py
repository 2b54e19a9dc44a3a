"""The command line. A command is a module here with a function of the same name, listed in `COMMANDS`."""

import atexit
import gc
import os
import sys

from symbolic_dkl.checker.files.suffixes import DRAFT_SUFFIXES
from symbolic_dkl.checker.workers.processes import (
    CHECK_STEP,
    DECIDE,
    OBJECTS_PER_COLLECTION,
    REPLAY,
    start_early,
)
from symbolic_dkl.cli import streams

# Each command, and the task that its first worker, if it needs one, can load while the command itself loads.
COMMANDS = {
    "check": DECIDE,
    "replay": REPLAY,
    "verify": DECIDE,
    "report": DECIDE,
    "derive": None,
    "bound": None,
}


def main() -> None:
    streams.guard()
    words = sys.argv[1:]
    chosen = [word for word in words[:1] if word in COMMANDS]
    if chosen and "--help" not in words and (task := COMMANDS[chosen[0]]):
        start_early(CHECK_STEP if any(word.lower().endswith(DRAFT_SUFFIXES) for word in words) else task)

    # Typer validates with pydantic, which would search every installed package for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    # Most of a short run is imports, which leave nothing to collect, at the start or at the end.
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)

    from symbolic_dkl.cli.app import run

    run(chosen or list(COMMANDS))
