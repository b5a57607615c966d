"""The libraries of the extra "formats", and the command that installs them where they lack."""

import os
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec

from marginlab.files.errors import FileError

PACKAGES = ("mat-io", "pandas", "pyarrow", "rdata")  # as in pyproject.toml


def require(kind: str, *modules: str) -> None:
    if all(map(find_spec, modules)):
        return
    needs = f'To read {kind}, Marginlab needs its extra "formats"'
    if hasattr(sys, "frozen"):
        raise FileError(
            f"{needs}, which this bundle leaves out. Save the data as CSV, or install Marginlab "
            "with Python."
        )
    raise FileError(f"{needs}. Install it with: {_command()}")


def _command() -> str:
    """For this very Python. It names the libraries, as no index has Marginlab itself."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    with_pip = join([sys.executable, "-m", "pip", "install", *PACKAGES])
    if find_spec("pip"):
        return with_pip
    if shutil.which("uv"):
        return join(["uv", "pip", "install", "--python", sys.executable, *PACKAGES])
    if pip := shutil.which("pip3") or shutil.which("pip"):
        return join([pip, "--python", sys.executable, "install", *PACKAGES])
    return f"{join([sys.executable, '-m', 'ensurepip'])} && {with_pip}"
