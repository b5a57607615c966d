"""Compressed files, unpacked no further than the limits."""

import io
import zipfile
from collections.abc import Iterator
from importlib import import_module
from pathlib import PurePosixPath

from marginlab.files import limits
from marginlab.files.errors import FileError, damaged
from marginlab.wording import listed, quoted

_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_STREAMS = {b"\x1f\x8b": "gzip", b"\xfd7zXZ\0": "lzma"} | {
    b"BZh%d1AY&SY" % level: "bz2" for level in range(1, 10)
}


def is_packed(data: bytes) -> bool:
    return data.startswith((*_ZIP, *_STREAMS))


def unpacked(data: bytes) -> bytes:
    """The one file inside."""
    if data.startswith(_ZIP):
        if len(names := zip_names(data)) != 1:
            inside = listed([quoted(name) for name in names], most=8) or "no file"
            raise FileError(f"The archive holds {inside}. Unpack it and open one file.")
        return next(zip_members(data, limits.MAX_BYTES, names[0]))[1]
    module = next(name for magic, name in _STREAMS.items() if data.startswith(magic))
    with damaged("compressed file"), import_module(module).open(io.BytesIO(data)) as stream:
        inner: bytes = stream.read(limits.MAX_BYTES + 1)
    limits.check_size(len(inner), packed=True)
    return inner


def zip_names(data: bytes) -> list[str]:
    """The files of a zip archive, without what macOS adds. Other data has none."""
    if not data.startswith(_ZIP):
        return []
    with damaged("archive or workbook"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        return [name for name in archive.namelist() if _is_own_file(name)]


def check_unpacked_size(data: bytes, limit: int) -> None:
    with damaged("archive or workbook"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_size(sum(each.file_size for each in archive.infolist()), limit, packed=True)


def zip_members(data: bytes, limit: int, ending: str) -> Iterator[tuple[str, bytes]]:
    """The files whose names end so, provided that the whole archive is within the limit."""
    check_unpacked_size(data, limit)
    with damaged("archive or workbook"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        for each in archive.infolist():
            if each.flag_bits & 1:
                raise FileError("The archive is protected by a password. Unpack it first.")
            if each.filename.endswith(ending) and _is_own_file(each.filename):
                with archive.open(each) as stream:
                    yield each.filename, stream.read(each.file_size + 1)


def _is_own_file(name: str) -> bool:
    hidden = name.startswith("__MACOSX/") or PurePosixPath(name).name == ".DS_Store"
    return not hidden and not name.endswith("/")
