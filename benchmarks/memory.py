"""The memory of the window and its workers, at rest on the first screen."""

import sys
import time
from collections.abc import Iterable

import psutil

from benchmarks.stage import application, scratch_home
from benchmarks.tables import print_table, verdict

MOST_MIB = 450
_QUIET_SECONDS = 2.0


def run() -> None:
    application()  # for the platform that it chooses
    with scratch_home():
        window = psutil.Popen([sys.executable, "-m", "marginlab"])
        try:
            processes = _at_rest(window)
            sizes = [each.memory_full_info() for each in processes]
        finally:
            window.terminate()
            window.wait()
    resident = [each.rss >> 20 for each in sizes]
    print_table(
        f"Memory with no view open, in MiB (target: {MOST_MIB} resident in all)",
        ["Measure", "Window", "Other processes", "In all", ""],
        [
            _row("Resident, with shared libraries counted in each process", resident, True),
            _row("Each process's own", (each.uss >> 20 for each in sizes), False),
        ],
    )


def _row(name: str, sizes: Iterable[int], has_target: bool) -> list[object]:
    window, *others = sizes
    total = window + sum(others)
    return [
        name,
        window,
        ", ".join(map(str, others)),
        total,
        verdict(total <= MOST_MIB) * has_target,
    ]


def _at_rest(window: psutil.Process) -> list[psutil.Process]:
    """It and its workers, once they have all but stopped using the processor."""
    before = 0.0
    while True:
        time.sleep(_QUIET_SECONDS)
        processes = [window, *window.children(recursive=True)]
        used = sum(sum(each.cpu_times()[:2]) for each in processes)
        if used - before < 0.02 * _QUIET_SECONDS:
            return processes
        before = used
