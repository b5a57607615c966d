"""New fits painted a second in the real window. Panels and views skip some of them."""

from collections.abc import Iterator

from benchmarks.frames import SIZES, points_for
from benchmarks.samples import four_moons
from benchmarks.stage import Stage, stage
from benchmarks.tables import figure, print_table
from benchmarks.timing import median_and_95th
from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.solvers.fit import METHODS
from marginlab.solvers.kernels import FEATURES
from marginlab.solvers.model import Model
from marginlab.solvers.parameters import NU, REG_LAMBDA
from marginlab.solvers.problem import Method

CASES = [*((method, False) for method in METHODS.values()), (METHODS["svm"], True)]


def run() -> None:
    gestures = [f"{name}, {n:,}" for n in SIZES for name in ("Drag", "Slider")]
    with stage() as shown:
        print_table(
            "Frames a second in the window: median / 95th-percentile frame",
            ["Method", f"Drag, {SIZES[0]}, second view", *gestures],
            ([_title(*case), *_rates(shown, *case)] for case in CASES),
        )


def document_for(method: Method, has_four_classes: bool, n: int) -> Document:
    X, y = four_moons(n) if has_four_classes else points_for(n, method)
    task = method.default_task
    if task == "regress":
        points = Dataset.of(list(zip(X[:, 0], y, strict=True)))
    elif has_four_classes:
        points = Dataset.of(X, y)
    else:
        points = Dataset.from_signs(X, y)
    kernel = "rbf" if _has_kernel(method) else "linear"
    return Document(points, model=Model(task, method.name, kernel, {"sigma": 0.7, "features": 3}))


def _has_kernel(method: Method) -> bool:
    """An rbf kernel with no penalty is beyond float64."""
    return method.takes_kernels and (bool(method.parametrisations) or method.fits_margin)


def _title(method: Method, has_four_classes: bool) -> str:
    space = "rbf" if _has_kernel(method) else "cubic features"
    return f"`{method.name}`, {space}{', four classes' * has_four_classes}"


def _rates(shown: Stage, method: Method, has_four_classes: bool) -> Iterator[str]:
    slider = NU if method.fits_margin else REG_LAMBDA if method.parametrisations else FEATURES
    # Losses and Margins is for two classes or a target.
    view = "evaluation" if has_four_classes else "losses" if method.labelled else "dual"
    shown.show(document_for(method, has_four_classes, SIZES[0]), view)
    yield _rate(shown.intervals(shown.drag_of_a_support_vector()))
    for n in SIZES:
        shown.show(document_for(method, has_four_classes, n))
        for path in (shown.drag_of_a_support_vector(), shown.slide(slider)):
            yield _rate(shown.intervals(path))


def _rate(intervals: list[float]) -> str:
    return " / ".join(figure(1 / each) for each in median_and_95th(intervals))
