"""Runs a reader in a process of its own.

The libraries for binary formats are largely native code, which a damaged file can crash, hang or
send after all the memory there is. Out there, that costs only a refusal.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress

from marginlab.files.content import Content
from marginlab.files.errors import FileError, damaged
from marginlab.files.table import Table

MAX_SECONDS = 180
MAX_MEMORY = 4 << 30
SECONDS_PER_BYTE = 4e-7  # a rough pace, for the progress bar

_TOO_BIG = "needs more memory than Marginlab allows. It is damaged, or its table is vast"
# Threads and memory pools reserve address space, which counts against MAX_MEMORY.
_FRUGAL = {"OPENBLAS_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"}
_START = f"from {__name__} import serve; serve()"
_NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # or Windows would flash one

BUNDLE_OPTION = "--serve-reader"  # a bundle has no Python to start, so it starts itself with this


def read_isolated(reader: Callable[[Content], Table], content: Content, kind: str) -> Table:
    """`reader` is a function of a module, and `kind` what to call the file in a refusal."""
    with tempfile.TemporaryFile() as request:
        pickle.dump((reader, Content(content.data, content.reading), kind), request)
        request.seek(0)
        # -P keeps a student's own numpy.py in the working folder from being imported.
        start = [BUNDLE_OPTION] if hasattr(sys, "frozen") else ["-P", "-c", _START]
        with subprocess.Popen(
            [sys.executable, *start],
            stdin=request,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | _FRUGAL,
            creationflags=_NO_CONSOLE,
        ) as process:
            try:
                answer, complaints = _wait(process, content, kind)
            finally:
                process.kill()
    if process.returncode:
        fault = _TOO_BIG if b"memory" in complaints.lower() else "is damaged"
        raise FileError(f"The {kind} {fault}.")
    result: Table | FileError = pickle.loads(answer)
    if isinstance(result, FileError):
        raise result
    return result


def _wait(process: "subprocess.Popen[bytes]", content: Content, kind: str) -> tuple[bytes, bytes]:
    start, expected = time.monotonic(), 0.5 + SECONDS_PER_BYTE * len(content.data)
    while (elapsed := time.monotonic() - start) < MAX_SECONDS:
        content.progress(elapsed / (elapsed + expected / 2))
        with suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=0.05)
    raise FileError(f"The {kind} could not be read in {MAX_SECONDS} seconds. It may be damaged.")


def serve() -> None:
    """The other process: one request on standard input, and one answer on standard output."""
    reader, content, kind = pickle.load(sys.stdin.buffer)
    _confine()
    warnings.simplefilter("ignore")
    try:
        with damaged(kind):
            result = reader(content)
    except FileError as error:
        result = error
    pickle.dump(result, sys.stdout.buffer)


def _confine() -> None:
    watchdog = threading.Timer(MAX_SECONDS, os._exit, [1])  # in case nobody is left to end it
    watchdog.daemon = True
    watchdog.start()
    if sys.platform != "win32":
        import resource

        for limit, value in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_AS, MAX_MEMORY)):
            with suppress(ValueError, OSError):
                resource.setrlimit(limit, (value, value))
