"""The notebooks run, and their stored outputs read without a kernel."""

import json
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def verdicts(notebook):
    # Printed text arrives in one piece or in several, so it is left out.
    pages = (output["data"].get("text/html", "") for output in outputs(notebook) if "data" in output)
    return [re.findall(r"sdkl-badge sdkl-(\w+)", page) for page in pages]


def test_the_notebooks_are_found():
    assert len(NOTEBOOKS) >= 4


@each_notebook
def test_it_runs_and_gives_the_stored_verdicts(path, tmp_path):
    stored = nbformat.read(path, as_version=4)
    fresh = NotebookClient(nbformat.read(path, as_version=4), timeout=300).execute(cwd=tmp_path)
    # A fault in a view does not stop a cell: it becomes an output.
    assert not [out for out in outputs(fresh) if out.output_type == "error" or out.get("name") == "stderr"]
    assert verdicts(fresh) == verdicts(stored), "run make notebook-outputs"


@each_notebook
def test_its_stored_outputs_need_no_kernel_and_name_no_folder(path):
    notebook = nbformat.read(path, as_version=4)
    assert all(cell.outputs for cell in notebook.cells if cell.cell_type == "code")
    stored = json.dumps(outputs(notebook))
    assert "jupyter.widget" not in stored
    assert not re.search(r"/\w+/\w+\.py", stored)
