"""Stand-ins for the parts of Windows 10 that Wine 8 lacks, and that Qt and NumPy import.

They go in the prefix's system32. Beside python.exe they would be taken into a bundle.
"""

import re
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from checks import run

BINUTILS = "x86_64-w64-mingw32-"
OVERRIDES = "ucrtbase,mscms=n,b"  # Wine has these two, but incomplete

_RETURN_ZERO = ".text\n.globl zero\nzero:\n  xor %eax, %eax\n  ret\n"


def install(system32: Path, python: Path, icu: Path) -> None:
    """`python` and `icu` are where conda's packages of those names were put."""
    qt = python / "Lib/site-packages/PySide6"
    shutil.copy(python / "ucrtbase.dll", system32)
    _link(system32 / "bcryptprimitives.dll", ["ProcessPrng = advapi32.SystemFunction036"])
    # Windows' ICU has no version in its names, and conda's has.
    versioned = next(icu.glob("Library/bin/icuuc[0-9]*.dll"))
    version = versioned.stem.removeprefix("icuuc")
    for library in (versioned, versioned.with_stem(f"icudt{version}")):
        shutil.copy(library, system32)
    names = _imported(qt / "Qt6Core.dll", "icuuc.dll")
    _link(system32 / "icuuc.dll", (f"{n} = {versioned.stem}.{n}_{version}" for n in names))
    names = _imported(qt / "plugins/platforms/qwindows.dll", "mscms.dll")  # colour profiles
    _link(system32 / "mscms.dll", (f"{name} = zero" for name in names))


def _imported(library: Path, source: str) -> list[str]:
    """The functions that `library` takes from `source`."""
    headers = run([f"{BINUTILS}objdump", "-p", library], library.parent)
    table = re.search(rf"(?is)DLL Name: {re.escape(source)}\n.*?\n(.*?)\n\n", headers)
    return [line.split()[-1] for line in table[1].splitlines()] if table else []


def _link(target: Path, exports: Iterable[str]) -> None:
    with tempfile.TemporaryDirectory() as place:
        folder = Path(place)
        (folder / "zero.s").write_text(_RETURN_ZERO)
        (folder / "exports.def").write_text("\n".join(["EXPORTS", *exports, ""]))
        run([f"{BINUTILS}as", "zero.s", "-o", "zero.o"], folder)
        run([f"{BINUTILS}ld", "--shared", "-e", "0", "zero.o", "exports.def", "-o", target], folder)
