"""CPU time and peak memory to read a file into points, or to refuse it."""

import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np

from benchmarks.tables import print_table
from marginlab import files
from marginlab.solvers.arrays import Floats


def write_csv(path: Path, table: Floats) -> None:
    np.savetxt(path, table, fmt="%.7g", delimiter=",")


def write_libsvm(path: Path, table: Floats) -> None:
    pattern = "%d " + " ".join(f"{k}:%.7g" for k in range(1, table.shape[1]))
    np.savetxt(path, np.roll(table, 1, axis=1), fmt=pattern)


def write_json(path: Path, table: Floats) -> None:
    path.write_text(json.dumps([{"x": x, "y": y, "label": int(c)} for x, y, c in table.tolist()]))


def write_matlab(path: Path, table: Floats) -> None:
    from scipy.io import savemat

    savemat(path, {"X": table[:, :-1], "y": table[:, -1]}, appendmat=False, do_compression=True)


def write_workbook(path: Path, table: Floats) -> None:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in table.tolist():
        sheet.append(row)
    book.save(path)


def write_parquet(path: Path, table: Floats) -> None:
    from pandas import DataFrame

    DataFrame(table).rename(columns=str).to_parquet(path)


def write_json_rows(path: Path, table: Floats) -> None:
    path.write_text("[" + ",".join(["[1,2,1]"] * len(table)) + "]")


def write_stray_cell(path: Path, table: Floats) -> None:
    from openpyxl import Workbook

    book = Workbook()
    for row in table.tolist():
        book.active.append(row)
    book.active["AF1048576"] = 1
    book.save(path)


CASES: list[tuple[str, Callable[[Path, Floats], None], int, int]] = [
    ("CSV", write_csv, 100_000, 3),
    ("CSV", write_csv, 1_000_000, 3),
    ("CSV", write_csv, 100_000, 50),
    ("LIBSVM", write_libsvm, 100_000, 40),
    ("JSON", write_json, 750_000, 3),
    ("MATLAB", write_matlab, 100_000, 66),
    ("Excel", write_workbook, 100_000, 3),
    ("Parquet", write_parquet, 1_000_000, 3),
    ("JSON, refused", write_json_rows, 12_000_000, 3),
    ("Excel with a cell at AF1048576, refused", write_stray_cell, 100, 3),
]


def write(case: int, path: Path) -> None:
    _, writer, rows, columns = CASES[case]
    table = np.random.default_rng(0).normal(size=(rows, columns))
    table[:, -1] = table[:, -1] > 0
    writer(path, table)


def usage() -> list[resource.struct_rusage]:
    return [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]


def measure(case: int, path: Path) -> None:
    title, _, rows, columns = CASES[case]
    start, count = sum(each.ru_utime + each.ru_stime for each in usage()), 0
    with suppress(files.FileError):
        table = files.read_file(path)
        assert isinstance(table, files.Table)
        count = len(files.to_document(table, files.Choice("classify", 0, 1, columns - 1)).points)
    seconds = sum(each.ru_utime + each.ru_stime for each in usage()) - start
    assert count == (0 if title.endswith("refused") else rows)
    peak = sum(each.ru_maxrss for each in usage()) * (1 if sys.platform == "darwin" else 1024)
    size = f"{path.stat().st_size / 1e6:.0f} MB"
    print(title, f"{rows:,} x {columns}", size, f"{seconds:.1f} s", f"{peak / 1e6:.0f} MB", sep="|")


def measured(case: int, path: Path) -> list[str]:
    for step in ("write", "measure"):  # each in a new process, so that a peak is its own
        command = [sys.executable, "-m", __name__, step, str(case), str(path)]
        printed = subprocess.check_output(command, text=True)
    return printed.strip().split("|")


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = (measured(case, Path(folder, "data")) for case in range(len(CASES)))
        print_table("Reading files", ("Format", "Table", "File", "CPU time", "Peak memory"), rows)


if __name__ == "__main__":
    {"write": write, "measure": measure}[sys.argv[1]](int(sys.argv[2]), Path(sys.argv[3]))
