from pathlib import Path

import pytest

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_shows_progress_and_a_map(path, need, shared):
    notebook = need("nbformat").read(path, 4)
    need("nbclient").execute(notebook, cwd=path.parent)
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("<progress" in data.get("text/html", "") for data in shown)
    assert any("image/svg+xml" in data for data in shown)
