"""marginlab.draw and marginlab.show: the window, in a process of its own (gui/guest.py)."""

import subprocess
import sys
from tempfile import TemporaryFile
from threading import Thread
from typing import IO, Any

import numpy as np
from numpy.typing import ArrayLike

from marginlab import files
from marginlab.api.arguments import Arguments, Labels
from marginlab.cli import system
from marginlab.document import Document, Scene
from marginlab.solvers.arrays import Floats

GUEST = "-m", "marginlab.gui.guest"


def show(
    X: ArrayLike, y: ArrayLike | None = None, *, weights: ArrayLike | None = None, **keywords: Any
) -> None:
    """Opens the window on these points, and returns at once. The keywords are those of `fit`."""
    window = _opened(Arguments.of(X, y, weights, keywords).document)
    Thread(target=window.wait, daemon=True).start()


def draw(
    X: ArrayLike | None = None, y: ArrayLike | None = None, **keywords: Any
) -> tuple[Floats, Labels]:
    """Opens the window, empty or on these points, and returns X and y when it is closed.

    The keywords are those of `fit`: with method="ridge", say, the points are a regression's.
    If the wait is interrupted the window stays open, and offers to save its points when it closes.
    """
    weights = keywords.pop("weights", None)
    if X is None:
        is_regression = Arguments.of([], [], None, keywords).classes is None
        X, y = np.empty((0, 1 if is_regression else 2)), []
    given = Arguments.of(X, y, weights, keywords)
    with TemporaryFile() as complaints:
        window = _opened(given.document, complaints)
        assert window.stdout is not None
        try:
            *scenes, _ = window.stdout.read().split(b"\0")
        finally:
            window.stdout.close()
            Thread(target=window.wait, daemon=True).start()
        if not scenes:
            complaints.seek(0)
            said = complaints.read().decode(errors="replace").strip()[-600:]
            raise RuntimeError(f"The window ended without giving its points. {said}".strip())
    return _points(files.scene_from_text(scenes[-1].decode()).document, given)


def _opened(document: Document, complaints: IO[bytes] | None = None) -> "subprocess.Popen[bytes]":
    """With somewhere for its `complaints`, the window will give its points back."""
    if problem := system.window_problem():
        raise RuntimeError(problem)
    with TemporaryFile() as scene:
        scene.write(files.scene_to_text(Scene(document)).encode())
        scene.seek(0)
        return subprocess.Popen(
            [sys.executable, "-P", *GUEST, "draw" if complaints else "show"],
            stdin=scene,
            stdout=subprocess.PIPE if complaints else subprocess.DEVNULL,
            stderr=complaints or subprocess.DEVNULL,
            # Apart from the caller's own group, which a notebook signals to interrupt its kernel.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )


def _points(document: Document, given: Arguments) -> tuple[Floats, Labels]:
    """Classes come back as the caller's own labels, else as their names, else as numbers."""
    points = document.points
    if document.model.task == "regress":
        target = [] if points.roles.up is None else [points.roles.up]
        return np.delete(points.values, target, axis=1), points.plane[:, 1].copy()
    if given.classes is not None and points.classes == tuple(map(str, given.classes)):
        labels = given.classes
    elif any(points.classes):
        labels = np.array([name or str(place + 1) for place, name in enumerate(points.classes)])
    else:
        labels = np.arange(len(points.classes)) + 1 if points.is_multiclass else np.array([-1, 1])
    return points.values.copy(), labels[points.labels]
