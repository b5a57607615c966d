"""Cold rbf SVMs on 20 to 64 columns, beside SVC at its default width and tolerance."""

from collections.abc import Iterator
from statistics import geometric_mean

from sklearn.datasets import load_breast_cancer, load_digits, make_classification
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from benchmarks.samples import moons, optimal_fit
from benchmarks.tables import figure, milliseconds, print_table, verdict
from benchmarks.timing import side_by_side
from marginlab.solvers.arrays import Floats


def run() -> None:
    optimal_fit(*moons(20))  # imports are not timed
    cases = [(name, C, *_times(X, y, C)) for name, X, y in _tables() for C in (1, 30)]
    shares = [ours / theirs for _, _, ours, theirs in cases]
    mean, worst = geometric_mean(shares), max(shares)
    print_table(
        "Cold rbf SVMs on many columns (ms; target: a geometric mean of 1, and none above 2)",
        ["Table", "C", "`SVC.fit`", "Cold fit", "Cold / SVC"],
        [
            *(
                (name, C, milliseconds(b), milliseconds(a), figure(a / b))
                for name, C, a, b in cases
            ),
            ("Geometric mean", "", "", verdict(mean <= 1 and worst <= 2), figure(mean)),
        ],
    )


def _tables() -> Iterator[tuple[str, Floats, Floats]]:
    X, y = load_breast_cancer(return_X_y=True)
    yield "breast cancer, 569 × 30", scale(X), 2.0 * y - 1
    X, y = load_digits(return_X_y=True)
    yield "odd and even digits, 1,797 × 64", X / 16, 2.0 * (y % 2) - 1
    X, y = make_classification(4000, 20, random_state=0)
    yield "`make_classification`, 4,000 × 20", scale(X), 2.0 * y - 1


def _times(X: Floats, y: Floats, C: float) -> tuple[float, float]:
    gamma = 1 / (X.shape[1] * X.var())
    ours, theirs = side_by_side(
        lambda: optimal_fit(X, y, kernel="rbf", rbf_gamma=gamma, C=C),
        lambda: SVC(C=C, gamma=gamma).fit(X, y),
    )
    return ours, theirs
