"""A scene's canvas and views as files, with no window and no worker."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication
from shiboken6 import delete

from marginlab import files
from marginlab.analysis import Analysis
from marginlab.document import Scene, ViewState
from marginlab.extras import Extras, extras
from marginlab.frames import PictureRequest, draw
from marginlab.gui.canvas import viewport
from marginlab.gui.canvas.layers import LAYERS
from marginlab.gui.figure.export import as_bytes
from marginlab.gui.state.runner import Runner
from marginlab.gui.state.session import Session
from marginlab.gui.state.workspace import Origin, Workspace
from marginlab.gui.still import FigureOptions, Still
from marginlab.gui.views.chart import ChartView
from marginlab.gui.views.host import VIEWS
from marginlab.picture import Lattice
from marginlab.populations.floor import floor
from marginlab.worker import Worker


class _Finished(Runner):
    """It is given its frame, and asks for none."""

    current = settled = True


def plot(
    scene: Scene, analysis: Analysis, path: Path, options: FigureOptions, kind: str | None = None
) -> None:
    """The canvas, or the view of this kind, with the options that the scene has for it."""
    if kind is not None and kind not in VIEWS:
        raise ValueError(f"There is no view called {kind!r}. Choose from {', '.join(VIEWS)}.")
    chosen = [each for each in scene.layout.views if each.kind == kind][:1]
    states = (chosen or [ViewState(kind, kind)]) if kind else []
    if kind is None and scene.document.lesson:  # a step's picture has what its views lay over it
        states = list(scene.layout.views)
    scene = replace(scene, layout=replace(scene.layout, views=tuple(states)))
    with staged(scene, analysis) as (session, views):
        still = Still(session, views, options)
        page = still.view(views[0]) if kind else still.canvas(fixed_band=True)
        if kind and views[0].refusal:
            raise ValueError(views[0].refusal)
        files.write_bytes(path, as_bytes(page, path.suffix))


def start_qt() -> None:
    if QApplication.instance() is None:
        # Windows' offscreen platform finds no fonts, and its own needs no display.
        QApplication(["marginlab"] + ([] if os.name == "nt" else ["-platform", "offscreen"]))


@contextmanager
def staged(
    scene: Scene, analysis: Analysis, *, revealed: bool = True
) -> Iterator[tuple[Session, list[ChartView[Any]]]]:
    """A session on the scene, and its views. None of its workers is ever started."""
    start_qt()
    owner = QObject()
    session = Session(Worker(), owner)
    store, layout = session.store, viewport.settled(scene)
    assert layout.box is not None
    store.workspace, store.revealed = Workspace(scene, Origin()), revealed
    store.lattice = Lattice(layout.box, 480, 480, cuts=tuple(layout.cuts.items()))
    runner = session.runner = _Finished(store, session.fit_queue, session.extras_queue)
    runner.frame = draw(analysis, PictureRequest(store.lattice))
    layered = any(each.is_on(layout) and not each.default for each in LAYERS.values())
    if layered or layout.views or scene.document.lesson or not analysis.fit.has_fit:
        runner.extras = extras(analysis)
    elif provenance := scene.document.provenance:
        runner.extras = Extras(floor=floor(provenance.spec, scene.document.model.task))
    views = [VIEWS[each.kind](session, each) for each in layout.views if each.kind in VIEWS]
    try:
        yield session, views
    finally:
        for view in views:
            delete(view)
        session.close()
        delete(owner)
