"""The one way in: from a path, bytes or pasted text to a scene or a table."""

from dataclasses import replace
from pathlib import Path

from marginlab.document import Scene
from marginlab.files import archives, limits
from marginlab.files.arrays import NPY, NPZ
from marginlab.files.content import AS_IT_SHOWS, Content, Reading
from marginlab.files.dataframes import PARQUET, R
from marginlab.files.declared import ARFF, MLDEMOS, ORANGE
from marginlab.files.delimited import DELIMITED
from marginlab.files.errors import FileError
from marginlab.files.libsvm import LIBSVM
from marginlab.files.matlab import MATLAB
from marginlab.files.octave import OCTAVE
from marginlab.files.records import RECORDS
from marginlab.files.scene import SCENE
from marginlab.files.table import Table
from marginlab.files.workbook import WORKBOOK
from marginlab.solvers.arrays import Progress, unwatched

# The first that recognises a file reads it, so binary formats come before those of text.
_BINARY = (NPY, NPZ, WORKBOOK, R, PARQUET, MATLAB)
FORMATS = (*_BINARY, SCENE, RECORDS, OCTAVE, ARFF, ORANGE, MLDEMOS, LIBSVM, DELIMITED)

# Files that people mistake for data, by their first bytes.
_OTHERS = {
    (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"): (
        "This is a Python pickle, which Marginlab never loads because it can run code."
    ),
    (b"\x89HDF",): "This is an HDF5 file. Export its table as CSV.",
    (b"{\\rtf",): "This is rich text. Save it again as plain text.",
    (b"<!DOCTYPE html", b"<!doctype html", b"<html"): (
        "This is a web page, not a data file. Download the raw file instead."
    ),
    (b"%PDF", b"\x89PNG", b"\xff\xd8\xff"): "This is a picture or a document, not a data file.",
}


def read_file(
    path: Path, reading: Reading = AS_IT_SHOWS, progress: Progress = unwatched
) -> Scene | Table:
    return read_bytes(_load(path), reading, progress)


def read_text(
    text: str, reading: Reading = AS_IT_SHOWS, progress: Progress = unwatched
) -> Scene | Table:
    limits.check_size(len(text))
    return read_bytes(text.encode("utf-8", "replace"), replace(reading, encoding="utf-8"), progress)


def read_bytes(
    data: bytes, reading: Reading = AS_IT_SHOWS, progress: Progress = unwatched
) -> Scene | Table:
    limits.check_size(len(data))
    content = Content(data, reading, progress)
    try:
        if archives.is_packed(data) and not any(each.recognises(content) for each in _BINARY):
            content = Content(archives.unpacked(data), reading, progress)
        return _read(content)
    except MemoryError:
        raise FileError("There is not enough memory to read the file.") from None


def _read(content: Content) -> Scene | Table:
    if not content.data or content.data.isspace():
        raise FileError("The file is empty.")
    for signature, refusal in _OTHERS.items():
        if content.data[:100].lstrip().startswith(signature):
            raise FileError(refusal)
    form = next(each for each in FORMATS if each.recognises(content))
    found = form.read(content)
    if isinstance(found, Scene) or form in _BINARY:
        return found
    return found.remarking(*content.encoding_remarks)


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
