"""Pictures, as SVG. They illustrate, and decide nothing. Matplotlib is loaded only to draw one."""

from symbolic_dkl.display.plots.sides import failure_svg

__all__ = ["failure_svg"]
