"""The set-up script's decisions, with every command that it would run only recorded."""

import importlib.util
import io
import os
import shutil
import subprocess
from functools import partial
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).resolve().parents[1] / "scripts"

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the scripts are for a POSIX shell")


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def launch(monkeypatch):
    spec = importlib.util.spec_from_file_location("launch", SCRIPTS / "launch.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.ran = []
    module.succeeds = lambda command, quietly=False: module.ran.append(command) is None
    return module


@pytest.mark.parametrize(
    ("is_debian", "user", "typed", "starts"),
    [
        (True, 0, None, "env"),
        (True, 1000, Terminal("y\n"), "sudo"),
        (True, 1000, Terminal("\n"), None),
        (True, 1000, io.StringIO("y\n"), None),
        (False, 0, None, None),
    ],
)
def test_system_packages_need_root_or_a_yes(launch, monkeypatch, is_debian, user, typed, starts):
    launch.is_debian = lambda: is_debian
    monkeypatch.setattr("shutil.which", str)
    monkeypatch.setattr("os.geteuid", lambda: user)
    monkeypatch.setattr("sys.stdin", typed)
    assert launch.apt_install(["libegl1"]) is bool(starts)
    assert [(c[0], c[-1]) for c in launch.ran[-1:]] == ([(starts, "libegl1")] if starts else [])


def test_the_install_is_repeated_only_when_something_changed(launch, tmp_path):
    launch.ROOT, launch.VENV, launch.PYTHON = tmp_path, tmp_path / ".venv", tmp_path / ".venv/py"
    for name in ("pyproject.toml", "constraints.txt", ".venv/py", "core/a.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "build/__editable__.marginlab-0").mkdir(parents=True)

    def installs(extra):
        launch.ran.clear()
        launch.set_up_python(extra)
        return bool(launch.ran)

    assert [installs(extra) for extra in ("", "", "test", "test", "")] == [1, 0, 1, 0, 0]
    (tmp_path / "core/a.py").write_text("edited = True")
    assert not installs("")
    (tmp_path / "core/b.py").touch()
    assert installs("")
    (tmp_path / "constraints.txt").write_text("numpy==2.0")
    assert installs("")


def test_lowest_has_its_own_environment_pinned_to_every_lower_limit(launch, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    launch.ROOT, launch.LOWEST = tmp_path, tmp_path / "lowest"
    launch.LOWEST.mkdir()
    (tmp_path / "constraints.txt").touch()
    (tmp_path / "pyproject.toml").write_text("""
        [project]
        dependencies = ["numpy>=2.0", "Qt-Kit!=6.9.1,>=6.9"]
        optional-dependencies = { formats = ["h5[all] >= 3.1"], test = ["pytest>=7"] }
    """)
    started = []
    launch.set_up_system = lambda: None
    monkeypatch.setattr("os.execv", lambda python, words: started.extend([python, words[-1]]))
    launch.test(["-q", "--lowest"])
    assert started == [tmp_path / "lowest/bin/python", "-q"]
    assert launch.ran[-1][-1].read_text().split() == ["numpy==2.0", "Qt-Kit==6.9", "h5==3.1"]


@pytest.mark.skipif(not shutil.which("update-mime-database"), reason="it is a Linux desktop's")
def test_a_bundle_is_associated_with_scenes_and_can_be_removed(tmp_path):
    bundle, data = tmp_path / "100% $ure", tmp_path / "data"
    bundle.mkdir()
    (bundle / "marginlab.svg").touch()
    script = shutil.copy(SCRIPTS / "shipping" / "associate.sh", bundle)
    associate = partial(subprocess.run, env=os.environ | {"XDG_DATA_HOME": str(data)}, check=True)
    associate(["sh", script])
    entry = (data / "applications/marginlab.desktop").read_text().splitlines()
    assert rf'Exec="{tmp_path}/100%% \\$ure/marginlab" %f' in entry
    assert "application/x-marginlab:*.mlab" in (data / "mime/globs2").read_text()
    associate(["sh", script, "--remove"])
    assert not list(data.rglob("*marginlab*"))
