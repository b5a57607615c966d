"""What a bundle holds, and what it leaves out. All is read from the installed package."""

import pkgutil
import re
import sys
from importlib.metadata import Distribution, distribution, packages_distributions
from pathlib import Path

import scipy
from checks import ROOT, run
from packaging.requirements import Requirement

import marginlab

# Python's own, for development or for networks.
_UNUSED_STANDARD = ["_hashlib", "_ssl", "curses", "readline", "sqlite3", "ssl", "tkinter"]
_UNUSED_QT = ["PySide6.QtDBus", "PySide6.QtNetwork", "PySide6.QtTest", "PySide6.QtUiTools"]
_UNUSED_FILES = re.compile(
    r"""PySide6/(Qt/)?translations/
    | opengl32sw\.dll  # nothing is drawn with OpenGL
    | pyqtgraph/(colors/maps|examples|icons/peegee)/
    | direct_url\.json  # it names the builder's folder
    """,
    re.VERBOSE,
)
# Any desktop has the rest of what Qt needs, and must use its own to suit its drivers and fonts.
LINUX_LIBRARIES = ["libxcb-*", "libxkbcommon*", "libbz2*", "libexpat*", "libffi*", "liblzma*"]


def dependencies() -> dict[str, Distribution]:
    """All that installing Marginlab without extras brings, by name."""
    found, waiting = {}, ["marginlab"]
    while waiting:
        each = distribution(waiting.pop())
        found[each.name] = each
        needs = map(Requirement, each.requires or [])
        waiting += [n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
    return found


def scipy_parts() -> list[str]:
    """Those that Marginlab names. SciPy imports them on first use, which PyInstaller cannot see."""
    sources = Path(marginlab.__file__).parent.rglob("*.py")
    named = {n for path in sources for n in re.findall(r"scipy\.\w+", path.read_text("utf-8"))}
    return sorted(named & _all_of_scipy())


def unused_modules() -> list[str]:
    """Among them are the other packages of this environment, such as pandas and scikit-learn."""
    needed = {*dependencies(), "pyinstaller"}
    others = [
        name for name, owners in packages_distributions().items() if needed.isdisjoint(owners)
    ]
    others = [name for name in others if name not in sys.stdlib_module_names]
    script = f"import sys, {', '.join(scipy_parts())}; print(*sys.modules)"
    loaded = set(run([sys.executable, "-c", script], ROOT).split())
    return [*others, *(_all_of_scipy() - loaded), *_UNUSED_STANDARD, *_UNUSED_QT]


def is_used(name: str) -> bool:
    """Of a file, by its path in the bundle."""
    return not _UNUSED_FILES.search(Path(name).as_posix())


def _all_of_scipy() -> set[str]:
    parts = pkgutil.iter_modules(scipy.__path__)
    return {f"scipy.{each.name}" for each in parts if each.ispkg and each.name[0] != "_"}
