"""Other systems, each driven as an expert would drive it. `python -m benchmarks.peers.NAME FILE` runs one."""

import shutil
import subprocess
from importlib import metadata
from typing import NamedTuple


class Peer(NamedTuple):
    name: str
    # Its distribution on PyPI, or None for a program on the path.
    package: str | None

    @property
    def module(self) -> str:
        return f"benchmarks.peers.with_{self.name.lower()}"

    def version(self) -> str | None:
        """None if it is not installed."""
        if self.package:
            return next((found.version for found in metadata.distributions(name=self.package)), None)
        if not (program := shutil.which(self.name.lower())):
            return None
        return subprocess.check_output([program, "--version"], text=True).split()[-1]


SYMPY = Peer("SymPy", "sympy")
PEERS = (SYMPY, Peer("Maxima", None), Peer("Z3", "z3-solver"), Peer("cvc5", "cvc5"))
