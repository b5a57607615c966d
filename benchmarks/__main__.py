"""scripts/benchmark [PART...]: print each part's figures as Markdown tables."""

import argparse
import io
import os
import platform
import sys
from importlib import import_module, metadata
from pathlib import Path

PARTS = {
    "svm": "cold fits and refits of the SVM suite, beside SVC",
    "wide": "cold rbf SVMs on 20 to 64 columns, beside SVC",
    "family": "cold fits of svr, nu-svm, one-class and several classes, beside their peers",
    "live": "refits among 10,000 points, in the time of one SVC fit",
    "ridge": "rbf ridge, beside KernelRidge",
    "tuning": "the map over C and σ, beside GridSearchCV",
    "frames": "warm-started fits a second, for every method and kernel",
    "large": "time and peak memory from 50,000 points up",
    "tightness": "how close each bound comes to the true error",
    "reading": "time and peak memory to read large files",
    "window": "the real window's frame and launch, beside SVC and bare pyqtgraph",
    "gestures": "frames a second in the real window, for every method",
    "memory": "the memory of the window and its workers, with no view open",
    "thorough": "the tests that try random cases, with many more of them; only when named",
    "stress": "20,000 random steps in the window, and its memory; only when named",
}
ONLY_WHEN_NAMED = "thorough", "stress"


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="scripts/benchmark",
        epilog="parts:\n" + "\n".join(f"  {name:10}{text}" for name, text in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="default: all of them")
    parts = parser.parse_args().parts or [name for name in PARTS if name not in ONLY_WHEN_NAMED]
    if unknown := [name for name in parts if name not in PARTS]:
        parser.error(f"there is no part {unknown[0]!r}: choose from {', '.join(PARTS)}")
    # Set before numpy loads, and inherited by every process that a part starts.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    print(_machine())
    for name in parts:
        import_module(f"benchmarks.{name}").run()
    return 0


def _machine() -> str:
    processor, details = platform.processor() or platform.machine(), Path("/proc/cpuinfo")
    for line in details.read_text().splitlines() if details.exists() else ():
        if line.startswith("model name"):
            processor = line.partition(":")[2].strip()
    versions = (f"{name} {metadata.version(name)}" for name in ("numpy", "scipy", "scikit-learn"))
    return (
        f"{processor}, one thread, {platform.system()}, Python {platform.python_version()}, "
        + ", ".join(versions)
    )


if __name__ == "__main__":
    sys.exit(main())
