"""Sets up a Windows Python under Wine in .venv/wine, and tests this checkout there."""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import wine_libraries
from checks import ROOT, START, Command, check, expect, run, say, with_display

HOME = ROOT / ".venv" / "wine"
PREFIX, PYTHON_HOME = HOME / "prefix", HOME / "python"
PYTHON, PYTHONW = PYTHON_HOME / "python.exe", PYTHON_HOME / "pythonw.exe"
PYTHON_VERSION = "3.11"

TOOLS = ("wine", f"{wine_libraries.BINUTILS}ld", "micromamba", "uv", "git")
# Those that meet the system: processes, pipes, paths, locks, fonts and the clipboard.
TESTS = (
    "tests/core/cli/test_surroundings.py",
    "tests/core/files/test_formats.py",
    "tests/core/files/test_writing.py",
    "tests/core/test_worker.py",
    "tests/gui/commands/test_files.py",
    "tests/gui/state/test_resilience.py",
)


def smoke() -> None:
    """the installed wheel fits files, and its window plays a lesson and exports"""
    check("wine", ["wine", PYTHON, "-P", "-m", "marginlab"], ["wine", PYTHONW, START])


def tests(*arguments: str) -> None:
    """the tests that depend on the platform, or those named after --"""
    options = "-n", "0", "-o", "qt_log_level_fail=NO"  # Qt complains of Wine's gaps
    _shown(["wine", PYTHON, "-P", "-m", "pytest", *options, *(arguments or TESTS)])


def launcher() -> None:
    """scripts\\run.cmd sets up a fresh copy with pip, and passes on output and status"""
    copy = _copy_of_checkout("a clone")
    command: Command = ["wine", "cmd", "/c", r"scripts\run.cmd"]
    (copy / "two points.csv").write_text("0,0,-1\n2,0,1\n")
    expect("run.cmd fits", "optimal" in run([*command, "fit", "two points.csv"], copy))
    refused = subprocess.run([*command, "gone.csv"], cwd=copy, input=b"", capture_output=True)
    expect("run.cmd refuses", refused.returncode == 2 and b"no such file" in refused.stderr)
    expect("run.cmd sets up once", b".venv" not in refused.stderr)


def bundle(*arguments: str) -> None:
    """builds and checks dist/windows; with -- --check it only checks"""
    _shown(["wine", PYTHON, "scripts/shipping/bundle.py", *arguments])


PARTS: dict[str, Callable[..., None]] = {f.__name__: f for f in (smoke, tests, launcher, bundle)}


def set_up() -> None:
    finished = HOME / "finished"
    if not finished.exists():
        say(f"Setting up {HOME}: a few minutes.")
        shutil.rmtree(HOME, ignore_errors=True)
        HOME.mkdir(parents=True)
        for package, folder in ((f"python={PYTHON_VERSION}", PYTHON_HOME), ("icu", HOME / "icu")):
            create = ["micromamba", "create", "--yes", "--platform", "win-64", "-c", "conda-forge"]
            run([*create, "--prefix", folder, package], HOME)
        shutil.rmtree(PYTHON_HOME / "lib")  # pip, laid out as for Linux. It would hide Lib.
    _install_checkout()
    if not finished.exists():
        for command in (["wineboot", "--init"], ["winecfg", "-v", "win10"]):
            # Not through pipes, which Wine's services would hold open.
            subprocess.run(["wine", *command], stderr=subprocess.DEVNULL, check=True)
        run(["wineserver", "--wait"], HOME)
        wine_libraries.install(PREFIX / "drive_c/windows/system32", PYTHON_HOME, HOME / "icu")
        finished.touch()


def _install_checkout() -> None:
    source = _copy_of_checkout("source")
    shutil.rmtree(HOME / "wheels", ignore_errors=True)
    run(["uv", "build", "--wheel", "--out-dir", "wheels", source], HOME)
    wheel = next(HOME.glob("wheels/*.whl"))
    install: Command = [
        *("uv", "pip", "install", "--target", PYTHON_HOME / "Lib/site-packages"),
        *("--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON_VERSION),
        *("--constraint", "constraints.txt", "--reinstall-package", "marginlab"),
    ]
    run([*install, f"marginlab[test,bundle] @ {wheel.as_uri()}"], source)


def _copy_of_checkout(name: str) -> Path:
    """As it is now, without what git ignores."""
    shutil.rmtree(copy := HOME / name, ignore_errors=True)
    listed = run(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], ROOT)
    for each in listed.split("\0"):
        if (ROOT / each).is_file():
            (copy / each).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / each, copy / each)
    return copy


def _enter_prefix() -> None:
    for name in ("QT_QPA_PLATFORM", "PYTHON", "PYTHONDONTWRITEBYTECODE", "VIRTUAL_ENV"):
        os.environ.pop(name, None)
    unwanted = "mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d"  # downloads, menus, a debugger
    folders = PYTHON_HOME, PYTHON_HOME / "Library/bin"
    os.environ |= {
        "LC_ALL": "C.UTF-8",  # or Wine cannot name a file 数据.csv
        "WINEPREFIX": str(PREFIX),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": f"{unwanted};{wine_libraries.OVERRIDES}",
        "WINEPATH": ";".join(f"Z:{folder}".replace("/", "\\") for folder in folders),
    }


def _shown(command: Command) -> None:
    """Under Wine, Python starts only if its input and output are pipes."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT) as process:
        assert process.stdout
        while text := os.read(process.stdout.fileno(), 4096):
            os.write(sys.stdout.fileno(), text)
    if process.returncode:
        sys.exit(process.returncode)


def main() -> None:
    parser = argparse.ArgumentParser(
        "scripts/wine",
        "%(prog)s [PART...] [-- ARGUMENT...]",
        __doc__,
        "parts:\n" + "\n".join(f"  {name:<8}  {part.__doc__}" for name, part in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="by default, smoke and tests")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    parts, passed_on = parser.parse_args(sys.argv[1:split]).parts, sys.argv[split + 1 :]
    if unknown := [part for part in parts if part not in PARTS]:
        parser.error(f"there is no part called {unknown[0]}")
    if passed_on and parts not in (["tests"], ["bundle"]):
        parser.error("arguments after -- are for tests alone, or for bundle alone")
    if lacking := [tool for tool in TOOLS if not shutil.which(tool)]:
        sys.exit(f"This needs {', '.join(lacking)}. See docs/platforms.md.")
    this: Command = [sys.executable, *sys.argv]
    if (displayed := with_display(this)) != this:
        sys.exit(subprocess.call(displayed))
    _enter_prefix()
    try:
        set_up()
        for part in parts or ["smoke", "tests"]:
            PARTS[part](*passed_on)
    finally:
        subprocess.run(["wineserver", "--kill"], check=False)  # of this prefix alone


if __name__ == "__main__":
    main()
