"""The licences of all that a bundle holds, a folder for each part."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution
from pathlib import Path

import ziafont
from contents import dependencies

_LICENCE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_INTRODUCTION = """\
Marginlab is free software under the GPL, version 3 or later: see marginlab/LICENSE.
Whoever passes this bundle on must offer its source code too.

Qt, PySide6 and shiboken6 are used under that same licence. Their source code is at
https://code.qt.io, and https://doc.qt.io/qt-6/licenses-used-in-qt.html has the notices of the
code inside Qt, such as ICU. The licences of the other parts are in the folders here.
"""


def collect(folder: Path, bundled: Iterable[Path]) -> None:
    """`bundled` are the files that went in, where they were found."""
    shutil.rmtree(folder, ignore_errors=True)
    lines = [_package(folder, each) for _, each in sorted(dependencies().items())]
    places = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    _copy(next(path for place in places for path in place.glob("LICENSE*.txt")), folder / "Python")
    lines.append(f"Python {sys.version.split()[0]}")
    for path in bundled:
        if path.match("resources/data/LICENCES.txt"):
            _copy(path, folder / "data sets")
            lines.append("The data sets of File > Open Real Data")
        elif path.suffix == ".ttf":
            lines.append(_font(folder, path))
        elif path.is_relative_to("/lib") or path.is_relative_to("/usr/lib"):
            lines += _system_library(folder, path)
    listed = "\n".join(sorted(set(lines), key=str.casefold))
    (folder / "README.txt").write_text(f"{_INTRODUCTION}\n{listed}\n", "utf-8")


def _package(folder: Path, package: Distribution) -> str:
    for file in package.files or []:
        if file.parts[0].endswith(".dist-info") and _LICENCE.search(str(file)):
            within = [part for part in file.parts[1:-1] if part != "licenses"]
            _copy(Path(str(file.locate())), folder.joinpath(package.name, *within))
    stated = package.metadata.get_all("License-Expression", [])
    if not (folder / package.name).exists():  # some give only its name, or have its text here
        (folder / package.name).mkdir(parents=True)
        (folder / package.name / "METADATA.txt").write_text(
            package.read_text("METADATA") or "", "utf-8"
        )
    return ": ".join([f"{package.name} {package.version}", *stated])


def _font(folder: Path, path: Path) -> str:
    names = ziafont.Font(path).info.names
    (folder / "fonts").mkdir(exist_ok=True)
    notice = "\n\n".join([names.copyright, names.license, names.LicenseURL])
    (folder / "fonts" / f"{path.stem}.txt").write_text(notice, "utf-8")
    return f"{names.family}, a font"


def _system_library(folder: Path, path: Path) -> list[str]:
    """Only Debian and its descendants say where the licence is."""
    if shutil.which("dpkg"):
        owner = subprocess.run(["dpkg", "-S", f"*/{path.name}"], capture_output=True, text=True)
        name = owner.stdout.partition(":")[0]
        if (notice := Path("/usr/share/doc", name, "copyright")).is_file():
            _copy(notice, folder / name)
            return [name]
    return [f"{path.name}, from the system that built this"]


def _copy(file: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, folder / file.name)
