"""The tests that try random cases, with many more of them than `scripts/test` has time for."""

import os
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).parents[1] / "tests"


def run() -> None:
    files = [
        str(path)
        for path in sorted(TESTS.rglob("test_*.py"))
        if "support.effort" in path.read_text("utf-8")
    ]
    command = [sys.executable, "-m", "pytest", "-q", "--tb=short", *files]
    environment = os.environ | {"MARGINLAB_THOROUGH": "1"}
    if subprocess.run(command, cwd=TESTS.parent, env=environment, check=False).returncode:
        raise AssertionError("A long run of the random tests failed.")
