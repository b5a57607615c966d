"""How much Marginlab will read."""

from marginlab.files.errors import FileError

MB = 1_000_000
MAX_BYTES = 100 * MB  # a file, and a file inside an archive
MAX_UNPACKED = 500 * MB  # the inside of a workbook, .npz or .mat, which is wordier than text
MAX_ROWS = 1_000_000
MAX_LINES = 3_000_000  # of a table in text, with its comments and empty lines
MAX_COLUMNS = 10_000
MAX_CELLS = 30_000_000


def check_size(size: int, limit: int = MAX_BYTES, *, packed: bool = False) -> None:
    if size > limit:
        holds = "unpacks to" if packed else "holds"
        raise FileError(f"The file {holds} more than {limit // MB} MB, which is the limit.")


def check_extent(rows: int, columns: int) -> None:
    """Refuses a table of this size before any memory is taken for it."""
    _check_count(rows, MAX_ROWS, "rows")
    _check_count(columns, MAX_COLUMNS, "columns")
    check_cells(rows * columns)


def check_cells(cells: int) -> None:
    _check_count(cells, MAX_CELLS, "cells")


def _check_count(count: int, limit: int, noun: str) -> None:
    if count > limit:
        raise FileError(f"The table has more than {limit:,} {noun}, which is the limit.")
