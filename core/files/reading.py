"""The one way in: from a path, bytes or pasted text to a scene or a table."""

from pathlib import Path

from marginlab.document import Scene
from marginlab.files import archives, limits
from marginlab.files.arrays import MATLAB, NPY, NPZ, OCTAVE
from marginlab.files.content import Content
from marginlab.files.declared import ARFF, MLDEMOS, ORANGE
from marginlab.files.delimited import DELIMITED
from marginlab.files.errors import FileError
from marginlab.files.libsvm import LIBSVM
from marginlab.files.records import RECORDS
from marginlab.files.scene import SCENE
from marginlab.files.table import Table
from marginlab.files.workbook import WORKBOOK
from marginlab.solvers.arrays import Progress, unwatched

# The first that recognises a file reads it, so binary formats come before those of text.
_BINARY = (NPY, NPZ, WORKBOOK, MATLAB)
FORMATS = (*_BINARY, SCENE, RECORDS, OCTAVE, ARFF, ORANGE, MLDEMOS, LIBSVM, DELIMITED)

# Files that people mistake for data, by their first bytes.
_OTHERS = {
    (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"): (
        "This is a Python pickle, which Marginlab never loads because it can run code."
    ),
    (b"\x89HDF",): "This is an HDF5 file. Export its table as CSV.",
    (b"PAR1",): "This is a Parquet file. Export its table as CSV.",
    (b"RDX", b"X\n\0\0"): "This is an R data file. Export its table with write.csv.",
    (b"{\\rtf",): "This is rich text. Save it again as plain text.",
    (b"<!DOCTYPE html", b"<!doctype html", b"<html"): (
        "This is a web page, not a data file. Download the raw file instead."
    ),
    (b"%PDF", b"\x89PNG", b"\xff\xd8\xff"): "This is a picture or a document, not a data file.",
}


def read_file(
    path: Path, sheet: str | None = None, progress: Progress = unwatched
) -> Scene | Table:
    """`sheet` picks among the tables of a file that has several. The default is the first."""
    return read_bytes(_load(path), sheet, progress)


def read_text(text: str, progress: Progress = unwatched) -> Scene | Table:
    limits.check_size(len(text))
    return read_bytes(text.encode("utf-8", "replace"), None, progress)


def read_bytes(
    data: bytes, sheet: str | None = None, progress: Progress = unwatched
) -> Scene | Table:
    limits.check_size(len(data))
    content = Content(data, sheet, progress)
    try:
        if archives.is_packed(data) and not any(each.recognises(content) for each in _BINARY):
            content = Content(archives.unpacked(data), sheet, progress)
        return _read(content)
    except MemoryError:
        raise FileError("There is not enough memory to read the file.") from None


def _read(content: Content) -> Scene | Table:
    if not content.data.strip():
        raise FileError("The file is empty.")
    for signature, refusal in _OTHERS.items():
        if content.data[:100].lstrip().startswith(signature):
            raise FileError(refusal)
    return next(each for each in FORMATS if each.recognises(content)).read(content)


def _load(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise FileError("This is a folder, not a file.")
        limits.check_size(path.stat().st_size)
        with path.open("rb") as stream:
            return stream.read(limits.MAX_BYTES + 1)  # a pipe does not tell its size
    except FileNotFoundError:
        raise FileError("There is no such file.") from None
    except OSError as error:
        raise FileError(f"The file cannot be read: {str(error.strerror).lower()}.") from None
