"""Views for Jupyter. Plots and widgets need the extra: pip install ".[notebook]" in a clone."""

from symbolic_dkl.display.collection import Results, load
from symbolic_dkl.display.plots.depth import depth_plot
from symbolic_dkl.display.plots.models import draw
from symbolic_dkl.display.widgets import explore, walk

__all__ = ["Results", "depth_plot", "draw", "explore", "load", "walk"]
