"""What shows in a notebook: progress, plots and the explorer."""

import html
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

from . import _pool
from ._engine import Engine, Progress
from ._modelfile import ModelFile


def progress_of(wanted: bool | Progress | None) -> Progress | None:
    """By default progress shows in a notebook or on a terminal, and nowhere else."""
    if callable(wanted):
        return wanted
    if wanted is False:
        return None
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if hasattr(shell, "kernel"):
        return _NotebookBar()
    return _terminal_bar if wanted or sys.stderr and sys.stderr.isatty() else None


def _terminal_bar(report: dict[str, Any]) -> None:
    line = "" if report["ended"] else f"{report['stage']} [{'=' * round(20 * report['done']):<20}] {report['status']}"
    print(f"\r{line[:79]:<79}\r", end="", file=sys.stderr, flush=True)


class _NotebookBar:
    def __init__(self) -> None:
        self._handle: Any = None

    def __call__(self, report: dict[str, Any]) -> None:
        done = 1 if report["ended"] else report["done"]
        text = f"{report['stage']}: {'done' if report['ended'] else report['status']}"
        bundle = {"text/html": f'<progress value="{done:.3f}"></progress> {html.escape(text)}', "text/plain": text}
        if self._handle:
            self._handle.update(bundle, raw=True)
        else:
            self._handle = sys.modules["IPython.display"].display(bundle, raw=True, display_id=True)


class Plot:
    """A map of words as SVG, which a notebook shows inline."""

    def __init__(self, svg: str) -> None:
        self.svg = svg

    @classmethod
    def _drawn_by(cls, write: Callable[[Path], object]) -> Self:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "map.svg")
            write(path)
            return cls(path.read_text(encoding="utf-8"))

    def save(self, path: str | Path) -> None:
        """Writes an .svg file. For PNG or CSV, give plot the path."""
        if Path(path).suffix.lower() != ".svg":
            raise ValueError(f"this map is SVG; for {str(path)!r}, call plot with that path")
        Path(path).write_text(self.svg, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return "<wordloom.Plot>"


class Explorer:
    """The explorer's server, on this machine only. A notebook shows its page in the cell."""

    _running: ClassVar[set[Explorer]] = set()  # a cell's output outlives its value

    def __init__(self, models: Sequence[ModelFile], names: Sequence[str], options: Mapping[str, Any]) -> None:
        self._engine = Engine()
        try:
            self.url: str = _pool.call("explore", models, options, texts=names, engine=self._engine).result
        except BaseException:
            self._engine.close()
            raise
        self._running.add(self)

    def open(self) -> None:
        """Opens the page in a browser's tab."""
        import webbrowser

        webbrowser.open_new_tab(self.url)

    def close(self) -> None:
        """Stops the server, which otherwise runs until Python ends."""
        self._running.discard(self)
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _repr_html_(self) -> str:
        link = f'<a href="{self.url}" target="_blank">Open in a tab</a>'
        return f'<iframe src="{self.url}" title="wordloom" style="width:100%;height:640px;border:0"></iframe>{link}'

    def __repr__(self) -> str:
        return f"<wordloom.Explorer at {self.url}>"
