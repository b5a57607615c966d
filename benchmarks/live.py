"""Refits during a drag among 10,000 points, timed by one fit of SVC to the same points."""

import time
from statistics import median

from sklearn.svm import SVC

from benchmarks.samples import dragged, moons, optimal_fit
from benchmarks.tables import figure, milliseconds, print_table, verdict
from benchmarks.timing import seconds

SIZE, SIGMA, STEPS = 10_000, 0.7, 15
_STEPS_A_TURN = 3
TARGETS = {"rbf": 25, "laplacian": 8}


def run() -> None:
    print_table(
        f"Refits in the time of one rbf `SVC` fit, n = {SIZE:,}, σ = {SIGMA}",
        ["Method", "Kernel", "`SVC.fit`, ms", "Refit, ms", "Refits", ""],
        (_row(method, kernel) for kernel in TARGETS for method in ("svm", "fisher", "logistic")),
    )


def _row(method: str, kernel: str) -> tuple[str, ...]:
    """SVC and the refits take turns, so that a busy spell falls on both alike."""
    X, y = moons(SIZE)
    fit, turns = optimal_fit(X, y, method=method, kernel=kernel, sigma=SIGMA), []
    frames = dragged(X, 0 if fit.support is None else int(fit.support[0]), STEPS)
    for first in range(0, STEPS, _STEPS_A_TURN):
        times = []
        for frame in frames[first : first + _STEPS_A_TURN]:
            start = time.perf_counter()
            fit = optimal_fit(frame, y, method=method, kernel=kernel, sigma=SIGMA, start=fit)
            times.append(time.perf_counter() - start)
        turns.append((seconds(lambda: SVC(gamma=0.5 / SIGMA**2).fit(X, y)), median(times)))
    svc, refit = map(median, zip(*turns, strict=True))
    count, shown = svc / refit, map(milliseconds, (svc, refit))
    return method, kernel, *shown, figure(count), verdict(count >= TARGETS[kernel])
