"""Whatever the terminal or the system does, there is no traceback and no crash."""

import ctypes
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from marginlab.cli import fit, system, windowed
from support.commands import marginlab, python

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems bring their own")


def test_version():
    assert marginlab("--version").out == f"marginlab {version('marginlab')}\n"


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437"])
def test_a_console_without_greek_letters(encoding):
    command = [sys.executable, "-P", "-m", "marginlab", "fit", "two.csv"]
    out = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": encoding})
    assert b"lambda = 1" in out
    assert b"||w||" in out


def test_standard_input():
    run = python("-m", "marginlab", "fit", "-", "--json", input=Path("two.csv").read_text())
    assert run.json["n"] == 2


def test_piped_output_keeps_the_letters_of_a_name():
    Path("two.csv").rename("数据.csv")
    run = python("-m", "marginlab", "fit", "数据.csv", "无.csv", env={"PYTHONIOENCODING": None})
    assert "数据.csv" in run.out
    assert "无.csv" in run.err


@pytest.mark.skipif(sys.platform != "win32", reason="only there does a program lack a console")
def test_without_a_console_a_refusal_comes_in_a_box(monkeypatch):
    shown = []
    monkeypatch.setattr(ctypes.windll.user32, "MessageBoxW", lambda *box: shown.append(box[1]))
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert [windowed.main(words) for words in (["--version"], ["gone.mlab"])] == [0, 2]
    assert [text.partition(" (")[0] for text in shown] == [
        "gone.mlab: There is no such file or command"
    ]


def test_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-P", "-m", "marginlab", "fit", "two.csv", "xor.csv"]
    finished = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (finished.returncode, finished.stderr) == (141, b"")


@pytest.mark.parametrize(
    ("error", "status", "says"),
    [(KeyboardInterrupt, 130, ""), (MemoryError, 2, "memory"), (KeyError, 3, "KeyError")],
)
def test_trouble_during_a_fit(error, status, says, monkeypatch):
    def fail(document):
        raise error

    monkeypatch.delenv("MARGINLAB_DEBUG", raising=False)
    monkeypatch.setattr(fit, "analyse", fail)
    for names in (["two.csv"], ["two.csv", "xor.csv"]):
        run = marginlab("fit", *names)
        assert run.status == status
        assert says in run.err


def test_nothing_heavy_is_imported_before_the_window():
    script = """
import sys, types
app = sys.modules["marginlab.gui.app"] = types.ModuleType("app")
app.main = lambda path: print(path, {"numpy", "PySide6"} & set(sys.modules))
from marginlab.cli import main
main(["two.csv"])
"""
    assert python("-c", script, env={"QT_QPA_PLATFORM": "offscreen"}).out == "two.csv set()\n"


@linux_only
@pytest.mark.parametrize(
    ("variables", "says"),
    [
        ({}, "DISPLAY is not set"),
        ({"DISPLAY": "nonsense"}, "nonsense does not answer"),
        ({"QT_QPA_PLATFORM": "of-screen"}, "Qt does not have"),
    ],
)
def test_no_display(variables, says):
    bare = dict.fromkeys(("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    run = python("-m", "marginlab", env=bare | variables)
    assert run.status == 2
    assert says in run.err or (system.missing(system.X11) and "apt-get" in run.err)


@linux_only
@pytest.mark.parametrize("arguments", [[], ["plot", "two.csv", "-o", "a.png"]])
def test_a_missing_library_is_named_with_its_package(arguments, monkeypatch):
    monkeypatch.setitem(system.BASE, "libabsent.so.1", "libabsent1")
    run = marginlab(*arguments)
    assert run.status == 2
    assert "libabsent.so.1" in run.err
    assert "apt-get install libabsent1" in run.err


def test_python_m_imports_nothing_from_the_working_folder(monkeypatch):
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    for name in ("argparse", "typing", "signal", "numpy"):
        Path(f"{name}.py").write_text("raise SystemExit(9)")
    command = [sys.executable, "-m", "marginlab", "fit", "two.csv"]
    assert b"optimal" in subprocess.check_output(command)
