"""A short run of the random user. `scripts/benchmark stress` is the long one."""

import os

from support.effort import cases
from support.monkey import Monkey


def test_a_random_user_meets_no_fault_and_no_stale_fit(ui, windows, tmp_path):
    monkey = Monkey(ui, windows, tmp_path, seed=int(os.environ.get("STRESS_SEED", "1")))
    try:
        monkey.run(int(os.environ.get("STRESS_STEPS", cases(150, 400))))
    finally:
        print("The last steps:", monkey.log, ui.document.model)
    assert monkey.checks > 5


def test_its_drags_take_hold_of_points(ui, windows, tmp_path):
    Monkey(ui, windows, tmp_path, seed=1).drag_point()
    assert ui.steps == ["Move Point"]
