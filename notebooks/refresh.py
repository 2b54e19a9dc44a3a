"""Run the notebooks beside this file, and store outputs that read without a kernel."""

import re
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

# A stored widget has no kernel behind it. Without this entry, viewers show its static form.
WIDGET = "application/vnd.jupyter.widget-view+json"
FONT = re.compile(r"/\* A subset of .*?@font-face {.*?}")


def refresh(path):
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, record_timing=False, store_widget_state=False).execute(cwd=path.parent)
    outputs = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    for data in outputs:
        data.pop(WIDGET, None)
    # The first copy of the font serves the whole notebook.
    for data in [data for data in outputs if "text/html" in data][1:]:
        data["text/html"] = FONT.sub("", data["text/html"])
    notebook.metadata.language_info = {"name": "python"}
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for path in list(map(Path, sys.argv[1:])) or sorted(Path(__file__).parent.glob("*.ipynb")):
        refresh(path)
