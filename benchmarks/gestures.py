"""Frames a second in the real window, each with a new fit and its bounds."""

from benchmarks.frames import SIZES, points_for
from benchmarks.stage import Stage, stage
from benchmarks.tables import figure, print_table
from benchmarks.timing import median_and_95th
from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.solvers.fit import METHODS
from marginlab.solvers.kernels import FEATURES
from marginlab.solvers.model import Model
from marginlab.solvers.parameters import REG_LAMBDA
from marginlab.solvers.problem import Method


def run() -> None:
    gestures = [f"{name}, {n:,}" for n in SIZES for name in ("Drag", "Slider")]
    with stage() as shown:
        print_table(
            "Frames a second in the window: median / 95th-percentile frame",
            ["Method", *gestures],
            (
                [_title(method), *(cell for n in SIZES for cell in _rates(shown, method, n))]
                for method in METHODS.values()
            ),
        )


def _has_kernel(method: Method) -> bool:
    """An rbf kernel with no penalty is beyond float64."""
    return method.takes_kernels and bool(method.parametrisations)


def _title(method: Method) -> str:
    return f"`{method.name}`, {'rbf' if _has_kernel(method) else 'cubic features'}"


def _rates(shown: Stage, method: Method, n: int) -> list[str]:
    X, y = points_for(n, method)
    task = method.default_task
    points = (
        Dataset.from_signs(X, y)
        if task == "classify"
        else Dataset.of(list(zip(X[:, 0], y, strict=True)))
    )
    kernel = "rbf" if _has_kernel(method) else "linear"
    shown.show(
        Document(points, model=Model(task, method.name, kernel, {"sigma": 0.7, "features": 3}))
    )
    assert shown.runner.analysis
    support = shown.runner.analysis.solution.support
    paths = (
        shown.drag(0 if support is None else int(support[0])),
        shown.slide(REG_LAMBDA if method.parametrisations else FEATURES),
    )
    return [_rate(shown.intervals(path)) for path in paths]


def _rate(intervals: list[float]) -> str:
    return " / ".join(figure(1 / each) for each in median_and_95th(intervals))
