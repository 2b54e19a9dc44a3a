"""The command line. A command is a module here with a function of the same name, listed in `COMMANDS`."""

import sys

from symbolic_dkl.checker.processes import DECIDE, REPLAY, start_early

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
    words = sys.argv[1:]
    chosen = [word for word in words[:1] if word in COMMANDS]
    if chosen and "--help" not in words and (task := COMMANDS[chosen[0]]):
        start_early(task)

    from symbolic_dkl.cli.app import run

    run(chosen or list(COMMANDS))
