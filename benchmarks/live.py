"""Refits during a drag among 10,000 points, timed by one fit of SVC to the same points."""

import time
from statistics import median

from sklearn.svm import SVC

from benchmarks.samples import dragged, moons, optimal_fit
from benchmarks.tables import figure, milliseconds, print_table, verdict
from benchmarks.timing import seconds

SIZE, SIGMA, STEPS = 10_000, 0.7, 15
TARGETS = {"rbf": 25, "laplacian": 8}


def run() -> None:
    print_table(
        f"Refits in the time of one rbf `SVC` fit, n = {SIZE:,}, σ = {SIGMA}",
        ["Method", "Kernel", "`SVC.fit`, ms", "Refit, ms", "Refits", ""],
        (_row(method, kernel) for kernel in TARGETS for method in ("svm", "fisher", "logistic")),
    )


def _row(method: str, kernel: str) -> tuple[str, ...]:
    (X, y), times = moons(SIZE), []
    fit = optimal_fit(X, y, method=method, kernel=kernel, sigma=SIGMA)
    for frame in dragged(X, 0 if fit.support is None else int(fit.support[0]), STEPS):
        start = time.perf_counter()
        fit = optimal_fit(frame, y, method=method, kernel=kernel, sigma=SIGMA, start=fit)
        times.append(time.perf_counter() - start)
    svc = seconds(lambda: SVC(gamma=0.5 / SIGMA**2).fit(X, y))
    count, shown = svc / median(times), map(milliseconds, (svc, median(times)))
    return method, kernel, *shown, figure(count), verdict(count >= TARGETS[kernel])
