"""The canvas of a scene as a file, with no display."""

import os
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QRect
from PySide6.QtWidgets import QApplication
from shiboken6 import delete

from marginlab import files
from marginlab.analysis import Analysis
from marginlab.document import Scene
from marginlab.extras import extras
from marginlab.frames import draw
from marginlab.gui.canvas import viewport
from marginlab.gui.canvas.composition import compose, picture_request_of
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.layers import LAYERS
from marginlab.gui.figure.export import Page, Placed, as_bytes, hidden_plot
from marginlab.gui.theme import DARK, LIGHT
from marginlab.notation import NOTATIONS
from marginlab.studies.leave_one_out import leave_one_out


def plot(
    scene: Scene,
    analysis: Analysis,
    path: Path,
    size: tuple[int, int] = (800, 600),
    dark: bool = False,
) -> None:
    if QApplication.instance() is None:
        # Windows' offscreen platform finds no fonts, and its own needs no display.
        QApplication(["marginlab"] + ([] if os.name == "nt" else ["-platform", "offscreen"]))
    theme, rect = DARK if dark else LIGHT, QRect(0, 0, *size)
    layout = viewport.settled(scene)
    assert layout.box is not None
    context = Context(scene.document, theme, layout.box, notation=NOTATIONS[layout.notation])
    bare = replace(compose(context, layout), box=layout.box, equal_scales=layout.equal_scales)
    measured = hidden_plot(Placed(bare, rect, legend_inside=True), theme)
    picture_request = picture_request_of(measured, layout)
    delete(measured)
    context = replace(
        context, box=picture_request.lattice.box, frame=draw(analysis, picture_request)
    )
    if LAYERS["population"].is_on(layout) or not analysis.solution.has_fit:
        found = extras(analysis)
        context = replace(context, extras=found, cloud=found.cloud)
    if LAYERS["leave-one-out"].is_on(layout) and analysis.solution.has_fit:
        context = replace(context, left_out=leave_one_out(analysis, picture_request.lattice))
    figure = replace(compose(context, layout), box=context.box)
    page = Page([Placed(figure, rect, legend_inside=True)], theme)
    files.write_bytes(path, as_bytes(page, path.suffix))
