"""How a display splits into steps, and which words govern each."""

from symbolic_dkl.language.latex.layout.links import Step
from symbolic_dkl.language.latex.layout.splitting import steps

__all__ = ["Step", "steps"]
