"""Tasks that misbehave, for workers to run."""

import os
import time
from pathlib import Path


def pid():
    yield os.getpid()


def chatty():
    print("noise", flush=True)
    yield "heard"


def hang(*values):
    yield from values
    time.sleep(600)


def crash(*values):
    yield from values
    os._exit(7)


def throw(error):
    yield from ()
    raise error


def touch(path):
    Path(path).touch()
    yield "touched"


def wait_for(path):
    while not Path(path).exists():
        time.sleep(0.01)
    yield "waited"


def announce_and_spin(path, holding_the_lock):
    Path(path).write_text(f"{os.getpid()}\n")
    if holding_the_lock:
        yield sum(range(10**15))
    time.sleep(600)
