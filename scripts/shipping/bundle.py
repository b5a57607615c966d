"""Builds the double-click bundle for this system in dist, checks it, and packs it to pass on."""

import argparse
import platform
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from checks import ROOT, check, expect, say
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

HERE = Path(__file__).parent
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
DIST, WORK = ROOT / "dist" / SYSTEM, ROOT / "build" / "bundle" / SYSTEM
BUNDLE = DIST / ("Marginlab.app" if SYSTEM == "macos" else "Marginlab")
ICON = ROOT / "resources" / "icons" / "marginlab.svg"
# The program for the commands, and the one for the window.
PROGRAMS = {
    "linux": ("marginlab", "marginlab"),
    "macos": ("Contents/MacOS/marginlab", "Contents/MacOS/marginlab"),
    "windows": ("marginlab-cli.exe", "Marginlab.exe"),
}
# What makes .mlab files open in it. On macOS the Info.plist does.
ASSOCIATION = {"linux": [HERE / "associate.sh", ICON], "windows": [HERE / "associate.cmd"]}
LEFT_OUT = ("h5py", "pandas", "pyarrow", "sklearn")


def build() -> None:
    for folder in (DIST, WORK):
        shutil.rmtree(folder, ignore_errors=True)
    WORK.mkdir(parents=True)
    _draw_icon(WORK / "marginlab.png")
    options = ["--log-level=WARN", f"--distpath={DIST}", f"--workpath={WORK}"]
    say(f"Building {BUNDLE}: a few minutes.")
    if subprocess.call([sys.executable, "-Pm", "PyInstaller", *options, HERE / "marginlab.spec"]):
        sys.exit("PyInstaller failed. The cause is given above.")
    if SYSTEM == "macos":  # the app is signed, so nothing in it may move
        shutil.rmtree(DIST / "Marginlab")
        return
    (BUNDLE / "_internal" / "licences").rename(BUNDLE / "licences")
    for file in ASSOCIATION[SYSTEM]:
        shutil.copy(file, BUNDLE)
    if SYSTEM == "linux":
        _strip_python()


def check_bundle() -> None:
    if not BUNDLE.exists():
        sys.exit(f"There is no {BUNDLE} to check. Build it first.")
    paths = list(BUNDLE.rglob("*"))
    expect(f"without {', '.join(LEFT_OUT)}", {path.name for path in paths}.isdisjoint(LEFT_OUT))
    expect("licences", any(path.match("licences/marginlab/LICENSE") for path in paths))
    expect("credit for the data", any(path.match("licences/data sets/*.txt") for path in paths))
    commands, window = PROGRAMS[SYSTEM]
    check(f"bundle-{SYSTEM}", [BUNDLE / commands], [BUNDLE / window])
    say(f"{BUNDLE}: {_megabytes(*paths)} MB")


def pack() -> None:
    stem = DIST / f"Marginlab-{version('marginlab')}-{SYSTEM}-{platform.machine().lower()}"
    if SYSTEM == "macos":  # ditto keeps the links and the signature
        archive = f"{stem}.zip"
        subprocess.run(["ditto", "-c", "-k", "--keepParent", BUNDLE, archive], check=True)
    else:
        kind = "zip" if SYSTEM == "windows" else "gztar"
        archive = shutil.make_archive(str(stem), kind, DIST, BUNDLE.name)
    say(f"{archive}: {_megabytes(Path(archive))} MB")


def _strip_python() -> None:
    """Only what has symbols to lose: stripping breaks libraries that were patched after linking."""
    for library in (*BUNDLE.glob("*/libpython*"), *BUNDLE.glob("*/python3*/lib-dynload/*.so")):
        if b".debug_info" in library.read_bytes():
            subprocess.run(["strip", "--strip-debug", library], check=True)


def _draw_icon(path: Path) -> None:
    image = QImage(1024, 1024, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    image.save(str(path))


def _megabytes(*paths: Path) -> int:
    return round(sum(path.lstat().st_size for path in paths if path.is_file()) / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser("scripts/bundle", description=__doc__)
    parser.add_argument("--check", action="store_true", help="only check the one that is there")
    if parser.parse_args().check:
        check_bundle()
    else:
        build()
        check_bundle()
        pack()


if __name__ == "__main__":
    main()
