"""The random user of the tests for 20,000 steps, with the memory of every process."""

import os
import sys
import time
from pathlib import Path

import psutil

from benchmarks.tables import print_table

STEPS, SEED, PARTS = 20_000, 11, 10


def run() -> None:
    command = [sys.executable, "-m", "pytest", "-q", "--tb=short", "tests/gui/test_stress.py"]
    environment = {"STRESS_STEPS": str(STEPS), "STRESS_SEED": str(SEED), **os.environ}
    process = psutil.Popen(command, cwd=Path(__file__).parents[1], env=environment)
    samples = []
    while process.poll() is None:
        try:
            workers = sum(each.memory_info().rss for each in process.children(recursive=True))
            samples.append((process.memory_info().rss, workers))
        except psutil.Error:
            pass  # one ended just then
        time.sleep(1)
    if process.returncode:
        raise AssertionError("The random user met a fault.")
    length = max(1, len(samples) // PARTS)
    parts = (samples[place * length : (place + 1) * length] for place in range(PARTS))
    print_table(
        "Most memory in each tenth of the run, in MiB",
        ["Tenth", "Window", "Workers"],
        (
            [place, *(max(column) >> 20 for column in zip(*part, strict=True))]
            for place, part in enumerate(parts, 1)
        ),
    )
