"""Sets up .venv and Qt's system libraries where needed, then runs the app or a tool."""

import hashlib
import os
import re
import runpy
import shutil
import signal
import subprocess
import sys
import tomllib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import BinaryIO, NoReturn

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
IN_VENV = "Scripts/python.exe" if os.name == "nt" else "bin/python"
PYTHON = VENV / IN_VENV
LOWEST = VENV / "lowest"  # a second environment, with the oldest versions that are allowed
SOURCE = ("core", "gui", "solvers", "resources", "docs")
WITHOUT_QT = {"fit", "convert", "sample", "sweep", "-h", "--help", "--version"}

Command = Sequence[str | Path]


def run(arguments: list[str]) -> NoReturn:
    if WITHOUT_QT.isdisjoint(arguments[:1]):
        set_up_system()
    set_up_python("")
    become("marginlab", arguments)


def test(arguments: list[str]) -> NoReturn:
    global VENV, PYTHON
    if "--lowest" in arguments:
        arguments.remove("--lowest")
        VENV, PYTHON = LOWEST, LOWEST / IN_VENV
    set_up_system()
    set_up_python("test")
    arguments = [
        str(Path(word).absolute()) if names_a_file(word, before) else word
        for before, word in zip(["", *arguments], arguments, strict=False)
    ]
    os.chdir(ROOT)
    # The tests start many processes, and without bytecode each would compile the whole project.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    become("pytest", arguments)


def benchmark(arguments: list[str]) -> NoReturn:
    run_tool(["-m", "benchmarks", *arguments])


def screenshots(arguments: list[str]) -> NoReturn:
    run_tool(["scripts/screenshots.py", *arguments], "pictures")


def bundle(arguments: list[str]) -> NoReturn:
    run_tool(["scripts/shipping/bundle.py", *arguments], "bundle")


def wine(arguments: list[str]) -> NoReturn:
    run_tool(["scripts/shipping/wine.py", *arguments])


def installs(arguments: list[str]) -> NoReturn:
    run_tool(["scripts/shipping/installs.py", *arguments])


def run_tool(arguments: list[str], extra: str = "test") -> NoReturn:
    set_up_system()
    set_up_python(extra)
    os.chdir(ROOT)
    hand_over(arguments)


def become(module: str, arguments: list[str]) -> NoReturn:
    # -P: files in the user's folder must not be imported in place of ours.
    hand_over(["-P", "-m", module, *arguments])


def hand_over(arguments: list[str]) -> NoReturn:
    """To the Python in .venv."""
    if os.name == "nt":  # whose execv returns to the prompt at once, and loses the exit status
        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the child too
        sys.exit(subprocess.call([PYTHON, *arguments]))
    os.execv(PYTHON, [str(PYTHON), *arguments])


def names_a_file(word: str, before: str) -> bool:
    return bool(word) and before not in ("-k", "-m") and Path(word.partition("::")[0]).exists()


def lint(arguments: list[str]) -> NoReturn:
    set_up_python("lint")
    tools = [folder for folder in ("scripts", "benchmarks") if any((ROOT / folder).glob("*.py"))]
    checks: list[Command] = [
        ["ruff", "format", "--check", "."],
        ["ruff", "check", "."],
        ["mypy"],
        ["mypy", *tools],
        ["lint-imports", "--no-logo"],
    ]
    passed = [succeeds([PYTHON.with_name(str(tool)), *rest]) for tool, *rest in checks]
    sys.exit(not all(passed))


def set_up_system() -> None:
    system = runpy.run_path(str(ROOT / "core" / "cli" / "system.py"))
    lacking = system["missing_for_set_up"]()
    if lacking and not apt_install(lacking.values()):
        say(system["advice"](lacking))


def set_up_python(extra: str) -> None:
    with Path(__file__).open("rb") as lock:
        wait_for(lock)  # two terminals may start at once
        state, stamps = fingerprint(), VENV / "marginlab-stamps"
        done = stamps.read_text().splitlines() if stamps.exists() and is_whole() else []
        done = [line for line in done if line.startswith(state)]
        if f"{state} {extra}" in done or (done and not extra):
            return
        say(f"Updating {VENV}." if stamps.exists() else f"Setting up {VENV}: a minute or two.")
        install(extra)
        stamps.write_text("".join(f"{line}\n" for line in [*done, f"{state} {extra}"]))


def wait_for(lock: BinaryIO) -> None:
    """Until no other process has the file locked. Closing it lets the next one in."""
    if sys.platform == "win32":
        import msvcrt

        lock.seek(1 << 30)  # far past the end, since nobody else can read a locked byte
        while True:
            with suppress(OSError):  # it gives up after ten seconds
                msvcrt.locking(lock.fileno(), msvcrt.LK_LOCK, 1)
                break
    else:
        import fcntl

        fcntl.flock(lock, fcntl.LOCK_EX)


def is_whole() -> bool:
    return PYTHON.exists() and any(ROOT.glob("build/__editable__.marginlab-*"))


def fingerprint() -> str:
    """It changes with the requirements, and with the list of files that the install links to."""
    files = (path for folder in SOURCE for path in (ROOT / folder).rglob("[!.]*.*"))
    names = sorted(str(path) for path in files if path.suffix != ".pyc")
    if os.name == "nt":  # its links are hard ones, which keep the old text when git replaces a file
        names = [f"{name} {Path(name).stat().st_mtime_ns}" for name in names]
    texts = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    return hashlib.sha256(repr((names, texts)).encode()).hexdigest()


def install(extra: str) -> None:
    if not PYTHON.exists():  # or the Python that it links to is gone
        create = [sys.executable, "-Im", "venv", "--clear", "--without-pip", str(VENV)]
        if not succeeds(create):
            fail(f"Could not create {VENV}.")
    command = [*installer(), "--editable", f".[{extra}]" if extra else "."]
    if VENV == LOWEST:
        (pins := VENV / "constraints.txt").write_text("\n".join(lowest_versions()))
        if not succeeds([*command, "--constraint", pins]):
            fail("Could not install the lowest allowed versions. The cause is given above.")
        return
    if succeeds([*command, "--constraint", "constraints.txt"]):
        return
    say("The tested versions could not be installed here. Trying the newest that can.")
    if not succeeds(command):
        fail("Could not install Marginlab's Python packages. The cause is given above.")


def lowest_versions() -> list[str]:
    """Each package that users install, pinned to its lower limit in pyproject.toml."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = project["dependencies"]
    for extra, packages in project["optional-dependencies"].items():
        wanted += [] if extra in ("test", "lint", "bundle") else packages
    limits = (re.match(r"([\w.-]+).*?>=\s*([\w.]+)", each) for each in wanted)
    return [f"{limit[1]}=={limit[2]}" for limit in limits if limit]


def installer() -> Command:
    """uv if it is there, and otherwise any pip that can be had."""
    if uv := shutil.which("uv"):
        return [
            uv,
            "pip",
            "install",
            "--quiet",
            "--compile-bytecode",
            "--python",
            PYTHON,
            "--reinstall-package=marginlab",
        ]
    options = ["install", "--quiet", "--config-settings", "editable_mode=strict", "--use-pep517"]
    own_pip: Command = [PYTHON, "-Im", "pip", "--disable-pip-version-check", *options]
    bootstrap: Command = [PYTHON, "-Im", "ensurepip"]
    if any(PYTHON.parent.glob("pip*")) or succeeds(bootstrap, quietly=True):
        return own_pip
    # Debian and Ubuntu keep ensurepip in a package of its own.
    if find_spec("pip"):
        return [sys.executable, "-Im", "pip", "--python", PYTHON, *options]
    package = f"python3.{sys.version_info.minor}-venv"
    if not (apt_install([package]) and succeeds(bootstrap)):
        fail(f"This Python has no pip. Install uv, or pip ({package} on Debian and Ubuntu).")
    return own_pip


def apt_install(names: Iterable[str]) -> bool:
    """Whether the packages were installed. Anyone but root is asked first."""
    if not is_debian():
        return False
    packages, is_root = list(names), os.geteuid() == 0
    if not is_root and not (shutil.which("sudo") and agrees(packages)):
        return False
    say(f"Installing {' '.join(packages)}.")
    apt = [*([] if is_root else ["sudo"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    apt += ["-qq", "-o", "DPkg::Lock::Timeout=120"]
    succeeds([*apt, "update"])  # one broken source need not stop the install
    return succeeds([*apt, "install", "--yes", "--no-install-recommends", *packages])


def is_debian() -> bool:
    """True on Ubuntu and the other descendants too."""
    return bool(shutil.which("apt-get")) and Path("/etc/debian_version").exists()


def agrees(packages: list[str]) -> bool:
    if not sys.stdin or not sys.stdin.isatty():
        return False
    say(f"Marginlab needs these system packages: {' '.join(packages)}")
    print("Install them with sudo apt-get? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def succeeds(command: Command, *, quietly: bool = False) -> bool:
    """Output goes to standard error, to keep a command's own output clean."""
    output = subprocess.DEVNULL if quietly else sys.stderr
    finished = subprocess.run(
        command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=output, stderr=output, check=False
    )
    return finished.returncode == 0


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def fail(message: str) -> NoReturn:
    say(message)
    sys.exit(2)


if __name__ == "__main__":
    try:
        commands = run, test, lint, benchmark, screenshots, bundle, wine, installs
        {each.__name__: each for each in commands}[sys.argv[1]](sys.argv[2:])
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        fail(f"Set-up failed: {error}")
