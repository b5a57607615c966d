"""A fit's picture, drawn by `marginlab plot` in another process.

Qt must stay out of a notebook's kernel: with no display it would end the kernel, and after one
picture without a display every later window would be invisible.
"""

import base64
import html
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from marginlab import files
from marginlab.analysis import Analysis, assess
from marginlab.document import Document, Scene
from marginlab.report.data import parameter_values
from marginlab.report.text import number, switches
from marginlab.solvers.kernels import FEATURES
from marginlab.solvers.multiclass import Fitted

_IN_A_NOTEBOOK = 560, 420


def save(document: Document, path: Path, size: tuple[int, int], dark: bool = False) -> None:
    """Raises ValueError with the command's own message if it cannot."""
    with TemporaryDirectory() as folder:
        scene, figure = Path(folder, "fit.mlab"), Path(folder, "figure").with_suffix(path.suffix)
        files.write_text(scene, files.scene_to_text(Scene(document)))
        command = [sys.executable, "-P", "-m", "marginlab", "plot", str(scene), "-o", str(figure)]
        command += ["--size", "{}x{}".format(*size), *["--dark"] * dark]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
        if not figure.exists():
            said = done.stderr.strip().replace(str(figure), str(path)).replace(f"{scene}: ", "")
            raise ValueError(f"There is no picture. {said.removeprefix('marginlab: ')}")
        path.write_bytes(figure.read_bytes())


def for_notebook(document: Document, fit: Fitted) -> dict[str, str]:
    """The picture beside the leading numbers, by MIME type."""
    rows, bundle, picture = list(_numbers(assess(document, fit))), {}, ""
    try:
        with TemporaryDirectory() as folder:
            save(document, path := Path(folder, "fit.png"), _IN_A_NOTEBOOK)
            bundle["image/png"] = png = base64.b64encode(path.read_bytes()).decode()
        alt = "The points and the fit"
        picture = f'<img src="data:image/png;base64,{png}" width="{_IN_A_NOTEBOOK[0]}" alt="{alt}">'
    except (ValueError, OSError) as refusal:
        rows.append(("Picture", str(refusal)))
    cell = 'style="text-align: left; vertical-align: top"'
    lines = (
        f"<tr><th {cell}>{name}</th><td {cell}>{_as_text(text)}</td></tr>" for name, text in rows
    )
    table = f'<table style="max-width: 26em">{"".join(lines)}</table>'
    side_by_side = "display: flex; flex-wrap: wrap; align-items: center; gap: 1em"
    return bundle | {"text/html": f'<div style="{side_by_side}">{picture}{table}</div>'}


def _numbers(analysis: Analysis) -> Iterator[tuple[str, str]]:
    fit, scores, n = analysis.fit, analysis.scores, len(analysis.document.points)
    values = parameter_values(fit.model).items()
    settings = [
        f"{each.symbol} = {number(v, 4)}" for each, v in values if (each, v) != (FEATURES, 1)
    ]
    settings += switches(fit.model)
    yield "Model", ", ".join([fit.method.title, f"{fit.model.kernel} kernel", *settings])
    yield "Status", fit.message
    if not fit.has_fit:
        return
    if scores.train_errors is None:
        yield "Training MSE", number(scores.train_mse, 4)
    else:
        yield "Training errors", f"{scores.train_errors:,} of {n:,} ({scores.train:.1%})"
    if fit.model.task == "classify" and analysis.solution.margin:
        yield "Margin 1/‖w‖", number(analysis.solution.margin, 4)
    if fit.support is not None:
        yield "Support vectors", f"{len(fit.support):,}"
    yield "Bound", analysis.named_statement(analysis.leading)


def _as_text(words: str) -> str:
    """Neither HTML nor, between dollars, mathematics."""
    return html.escape(words).replace("$", "<span>$</span>")
