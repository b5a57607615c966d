"""One frame of a drag in the real window, and its launch, each beside its yardstick."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import geometric_mean, median

import numpy as np
from PySide6.QtGui import QGuiApplication
from sklearn.svm import SVC

from benchmarks import bare
from benchmarks.samples import moons
from benchmarks.stage import Stage, scratch_home, stage
from benchmarks.tables import figure, milliseconds, print_table, verdict
from benchmarks.timing import side_by_side
from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.solvers.model import Model

CASES = [(gamma, C) for gamma in (1, 30) for C in (1, 1000)]
LAUNCHES = 7


def run() -> None:
    with stage() as shown:
        rows = [_frame(shown, gamma, C) for gamma, C in CASES]
    print_table(
        f"A drag of a support vector among 1,000 points, in ms ({QGuiApplication.platformName()})",
        [
            "rbf_gamma",
            "C",
            "Move to paint",
            "SVC and surface",
            "Interface thread",
            "Bare pyqtgraph",
        ],
        ([*case, *map(milliseconds, row)] for case, row in zip(CASES, rows, strict=True)),
    )
    faster = geometric_mean(theirs / ours for ours, theirs, _, _ in rows)
    share = geometric_mean(ours / theirs for _, _, ours, theirs in rows)
    with scratch_home():
        ours, theirs = _launches()
    launch = f"{figure(ours / theirs)} ({ours:.2f} s and {theirs:.2f} s)"
    print_table(
        "The window's targets",
        ["Measure", "Target", "Measured", ""],
        [
            [
                "Mouse move to painted fit",
                "15× faster",
                f"{figure(faster)}×",
                verdict(faster >= 15),
            ],
            ["Interface thread", "at most 1.5", figure(share), verdict(share <= 1.5)],
            ["Launch to first fit", "at most 3", launch, verdict(ours <= 3 * theirs)],
        ],
    )


def _frame(shown: Stage, gamma: float, C: float) -> tuple[float, float, float, float]:
    X, y = moons(1000)
    model = Model(
        kernel="rbf", params={"sigma": (2 * gamma) ** -0.5}, parametrisation="C", strength=C
    )
    shown.show(Document(Dataset.from_signs(X, y), model=model))
    frame = shown.runner.frame
    assert frame and frame.picture
    solution = frame.analysis.solution
    assert solution.support is not None
    times = [
        each for index in solution.support[:3] for each in shown.latencies(shown.drag(int(index)))
    ]
    xs, ys = (np.linspace(column.min(), column.max(), 256) for column in X.T)
    lattice = np.dstack(np.meshgrid(xs, ys)).reshape(-1, 2)
    (theirs,) = side_by_side(lambda: SVC(C=C, gamma=gamma).fit(X, y).decision_function(lattice))
    gap = np.full((1, 2), np.nan)
    lines = [
        np.vstack([part for path in paths for part in (path, gap)])
        for paths in frame.picture.contours.values()
    ]
    canvas = shown.window.canvas
    size, classes = (canvas.width(), canvas.height()), [X[y > 0], X[y < 0]]
    repaints = bare.repaint_times(
        size, solution.grid(xs, ys).T, lines, classes, X[solution.support]
    )
    wall, interface = (median(column) for column in zip(*times, strict=True))
    return wall, theirs, interface, median(repaints)


def _launches() -> tuple[float, float]:
    def until_painted(module: str) -> float:
        start = time.perf_counter()
        command = [sys.executable, "-m", f"benchmarks.{module}"]
        here = os.environ | {"PYTHONPATH": str(Path.cwd())}  # a worker's start has set a safe path
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=here) as process:
            if not process.stdout or process.stdout.readline() != "painted\n":
                raise AssertionError(f"{module} painted nothing")
            return time.perf_counter() - start

    pairs = [(until_painted("first_fit"), until_painted("bare")) for _ in range(LAUNCHES)]
    return median(ours for ours, _ in pairs), median(theirs for _, theirs in pairs)
