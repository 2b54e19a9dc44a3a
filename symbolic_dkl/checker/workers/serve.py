"""The program that a worker process runs: requests come on standard input, and replies go to standard output.

A request is `(task, args, seconds)`, where the task names a generator function as "module:function". The
replies are pairs: "started", then "value" for each value it yields, then "done", or "failed" with the reason.
With too old a Z3 the only reply is "refused", with the error to raise.
"""

import faulthandler
import gc
import os
import pickle
import pkgutil
import queue
import sys
import threading
from contextlib import suppress
from typing import IO, Any

from symbolic_dkl.checker.workers.processes import OBJECTS_PER_COLLECTION
from symbolic_dkl.core.algebra.smt import z3_context
from symbolic_dkl.core.errors import UntrustedSolver

GRACE_SECONDS = 2


def serve(expected_tasks: list[str]) -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not land among the replies.
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    with suppress(Exception):  # The request that needs this meets the same error, and reports it.
        for task in expected_tasks:
            pkgutil.resolve_name(task)
        z3_context()
    gc.freeze()
    while True:
        _answer(requests.get(), replies)


def _listen(requests: queue.SimpleQueue[bytes]) -> None:
    """Input ends when the parent does, however it ends. So does this process, even during a task."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _answer(request: bytes, replies: IO[bytes]) -> None:
    def reply(kind: str, value: Any = None) -> None:
        replies.write(pickle.dumps((kind, value)))
        replies.flush()

    try:
        task, args, seconds = pickle.loads(request)
        function = pkgutil.resolve_name(task)
        z3_context()  # An old Z3 is refused at once, and not by whichever claim first needs it.
        # If the parent dies while C code holds the interpreter lock, only this watchdog can still run.
        faulthandler.dump_traceback_later(seconds + GRACE_SECONDS, exit=True)
        reply("started")
        for value in function(*args):
            reply("value", value)
        reply("done")
    except UntrustedSolver as error:
        reply("refused", error)
    except MemoryError:
        reply("failed", "it ran out of memory")
    except RecursionError:
        reply("failed", "it nested too deeply")
    except Exception as error:
        reply("failed", f"internal error ({type(error).__name__}: {str(error)[:300]})")
    finally:
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    serve(sys.argv[1:])
