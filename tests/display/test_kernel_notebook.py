"""The notebook on kernels, with a reader's own kernel in place of its example."""

from pathlib import Path

import nbformat
import pytest

from symbolic_dkl.kernels.catalogue import LAYERS

NOTEBOOK = nbformat.read(Path(__file__).parents[2] / "notebooks/4-design-a-kernel.ipynb", as_version=4)
KERNELS = [
    *("linear()", "normalize()", "polynomial(2, 1)", "exponential(1)", "gaussian(1) >> laplacian(1)"),
    *("matern(3/2, 1)", "rational_quadratic(1, 1)", "arccos(2)", "erf()", "dual(tanh(u))"),
    *("gelu()", "skip() + arccos(1)"),
]


def test_every_layer_is_tried():
    assert set(LAYERS) <= {layer.partition("(")[0] for spec in KERNELS for layer in spec.split()}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("spec", KERNELS)
def test_its_cells_run(spec):
    changes = {"gaussian(1) >> arccos(1)": spec, "train_size=1200": "train_size=12, test_size=6"}
    # The other cells are the same for every kernel.
    cells = [cell.source for cell in NOTEBOOK.cells if cell.cell_type == "code"]
    code = "\n".join(cell for cell in cells if not cell.startswith(('kernel("', 'depth_plot("')))
    for old, new in changes.items():
        assert old in code
        code = code.replace(old, new)
    names = {}
    exec(code, names)
    assert "sdkl-badge sdkl-proved" in names["k"]._repr_html_()
    assert names["found"].bounds and names["norm"] > 0
