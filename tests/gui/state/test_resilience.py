"""Workers that die, hang or run out of memory; faults; and what is left when the app ends."""

import gc
import os
import signal
import subprocess
import sys
import textwrap
import threading
import weakref

import numpy as np
import psutil
import pytest
from PySide6.QtGui import QGuiApplication
from scipy.io import savemat

from marginlab.gui.dialogs.crash import CrashDialog
from marginlab.gui.state import job_queue
from marginlab.gui.state.job_queue import Request
from marginlab.worker import Job
from support.driver import PATIENCE_SECONDS, wait_until
from support.jobs import allocate, count_runs, many_lists

posix_only = pytest.mark.skipif(os.name != "posix", reason="it uses signals")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it limits a process's memory")


def fitter_of(ui):
    pid = ui.session.fit_queue.worker.pid
    assert pid is not None  # psutil would take None for this very process
    return psutil.Process(pid)


def frozen_in_mid_fit(ui):
    worker = fitter_of(ui)
    worker.suspend()
    ui.click((-0.5, -0.9))  # clear of any message over the canvas
    assert not ui.session.fit_queue.idle
    return worker


def told(ui, words):
    return any(words in text for text in ui.window.toasts.cards)


def test_a_worker_killed_in_mid_fit_is_replaced_and_the_fit_arrives(ui):
    frozen_in_mid_fit(ui).kill()
    ui.settle()
    assert told(ui, "crashed") and len(ui.solution.y) == 51


def test_a_hung_worker_leaves_the_window_alive_and_can_be_cancelled(ui):
    worker = frozen_in_mid_fit(ui)
    wait_until(lambda: ui.window.status.cancel.isVisible() and ui.runner.late)
    assert ui.sidebar.results.status.text() == "fitting…"
    ui.key("Esc")
    assert ui.runner.frame is None and "cancelled" in ui.sidebar.results.message.text()
    ui.key("F5")
    ui.settle()
    assert len(ui.solution.y) == 51 and not worker.is_running()


def test_a_hung_worker_is_ended_without_being_asked(ui, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(job_queue, "HUNG_SECONDS", 0.5)
        frozen_in_mid_fit(ui)
        wait_until(lambda: told(ui, "stopped answering"))
    ui.click((0, -0.9))
    ui.settle()
    assert len(ui.solution.y) == 52


@linux_only
def test_running_out_of_memory_is_said_and_the_points_stay(ui):
    xy = np.random.default_rng(0).uniform(-1, 1, (100_000, 2))
    ui.load(xy, np.sign(xy[:, 0]), method="fisher", degree=9)
    worker = fitter_of(ui)
    worker.rlimit(psutil.RLIMIT_AS, (worker.memory_info().vms, psutil.RLIM_INFINITY))
    ui.choose(ui.window.model.kernel, "poly")
    ui.settle(queues=[ui.session.fit_queue])
    # BLAS ends the process when it is refused memory, where numpy raises.
    assert "memory" in ui.sidebar.results.message.text() or told(ui, "crashed")
    assert len(ui.xy) == 100_000
    ui.session.fit_queue.worker.kill()
    ui.choose(ui.window.model.kernel, "linear")
    ui.settle()
    assert ui.solution.status == "optimal"


def test_a_memory_error_is_a_sentence_and_no_fault(ui):
    reasons = []
    job = Job(allocate, (10**18,))
    ui.session.study_queue.submit(Request("test", "", job, print, reasons.append))
    ui.settle()
    assert "ran out of memory" in reasons[0]


def test_a_fault_in_a_worker_gives_details_to_copy(ui, windows):
    ui.session.study_queue.submit(Request("test", "", Job(divmod, (1, 0)), print))
    dialog = ui.dialog(CrashDialog)
    dialog.copy.click()
    assert "TypeError" in QGuiApplication.clipboard().text() and len(ui.xy) == 50
    windows.faults.clear()


def test_garbage_is_collected_only_on_the_interface_thread(ui):
    threads = set()

    def note(phase, info):
        threads.add(threading.current_thread())

    gc.callbacks.append(note)
    try:  # unpickling the result allocates enough to set off many a collection
        ui.session.study_queue.submit(Request("test", "", Job(many_lists, (50_000,)), [].append))
        ui.settle()
        kept = many_lists(50_000, None)
        wait_until(lambda: kept and threads)
    finally:
        gc.callbacks.remove(note)
    assert threads == {threading.main_thread()}


@pytest.mark.parametrize("closing", [False, True])
def test_what_a_request_refers_to_is_freed_on_the_interface_thread(ui, closing):
    queue, threads = ui.session.study_queue, []

    def done(result):
        pass

    weakref.finalize(done, lambda: threads.append(threading.current_thread()))
    queue.submit(Request("test", "", Job(count_runs), done))
    del done
    ui.settle()
    if closing:
        queue.close()
    else:
        queue.submit(Request("test", "", Job(count_runs), print))
    wait_until(lambda: threads)
    assert threads == [threading.main_thread()]


def launch(home, tmp_path, script):
    """The real program, which runs the script once it has shown a fit."""
    program = tmp_path / "program.py"
    program.write_text(
        textwrap.dedent("""
        import sys
        from dataclasses import replace

        def act(window):
        {script}

        if __name__ == "__main__":
            from PySide6.QtCore import QTimer, Qt
            from marginlab import cli
            from marginlab.gui import launch

            def open_and_act(*arguments, open_window=launch.open_window):
                window = open_window(*arguments)
                ready = window.session.runner.extras_ready
                ready.connect(lambda: act(window), Qt.SingleShotConnection)
                return window

            launch.open_window = open_and_act
            sys.exit(cli.main([]))
        """).format(script=textwrap.indent(textwrap.dedent(script), "    "))
    )
    pipe = subprocess.PIPE
    return psutil.Popen(
        [sys.executable, program], cwd=tmp_path, stdin=pipe, stdout=pipe, stderr=pipe, text=True
    )


_LONG_FIT = """
    from marginlab import guarantee
    store = window.store
    spec = replace(store.document.provenance.spec, size=60_000, noise=0.4)
    store.edit("Sample", guarantee.draw(store.document, spec))
    print("fitting", flush=True)
"""


def family_of(process):
    assert process.stdout.readline() == "fitting\n"
    family = process.children(recursive=True)
    assert len(family) >= 2
    return family


def assert_all_end(family):
    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    wait_until(lambda: not any(map(alive, family)))


def test_quitting_during_a_fit_exits_cleanly_and_leaves_nothing(qapp, home, tmp_path):
    quit_soon = """
    from marginlab.gui.dialogs import prompts
    prompts.about_unsaved = lambda *arguments: "discard"
    queue = window.session.fit_queue

    def quit_in_mid_fit():
        if queue.running and queue.running.share is not None:
            sys.stdin.readline()  # until the test has listed the workers
            window.commands["Quit"].trigger()

    queue.ticked.connect(quit_in_mid_fit)
    """
    process = launch(home, tmp_path, _LONG_FIT + quit_soon)
    family = family_of(process)
    errors = process.communicate(timeout=PATIENCE_SECONDS)[1]
    assert process.returncode == 0 and "Traceback" not in errors
    assert_all_end(family)
    assert list(home.glob("recovery/*")) == []


@posix_only
@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM"])
def test_a_killed_window_leaves_no_process_and_its_work_is_offered(windows, home, tmp_path, name):
    process = launch(home, tmp_path, _LONG_FIT)
    family = family_of(process)
    wait_until(lambda: list(home.glob("recovery/*.mlab")))  # it gets that name once it is whole
    process.send_signal(getattr(signal, name))
    process.communicate(timeout=PATIENCE_SECONDS)
    assert_all_end(family)
    assert told(windows.open(), "unsaved work")


def test_an_unexpected_exception_gives_a_dialog_and_the_work_survives(home, tmp_path):
    script = """
    from marginlab.gui.dialogs.crash import CrashDialog

    def look():
        if not (dialog := window.findChild(CrashDialog)):
            return QTimer.singleShot(0, look)
        print(dialog.isVisible(), "ZeroDivisionError" in dialog.details.toPlainText())
        print(len(window.store.document.points))
        window.commands["Quit"].trigger()

    QTimer.singleShot(0, lambda: 1 / 0)
    look()
    """
    process = launch(home, tmp_path, script)
    assert process.communicate(timeout=PATIENCE_SECONDS)[0] == "True True\n50\n"
    assert process.returncode == 0


_ON_FIRST_FIT = """
    import sys
    from PySide6.QtWidgets import QApplication
    from marginlab.gui import launch

    def open_and_watch(*arguments, open_window=launch.open_window):
        window = open_window(*arguments)
        runner = window.session.runner

        def leave(words):
            print(words)
            QApplication.exit()

        def look():
            if runner.current and len(runner.analysis.solution.y):
                leave(runner.analysis.solution.status)

        runner.fitted.connect(look)
        window.session.notice.connect(leave)
        return window

    launch.open_window = open_and_watch
"""
_STARTS = {
    "console script": "from marginlab.cli import main; sys.exit(main())",
    "python -m": (
        "import os, runpy; sys.path.insert(0, os.getcwd()); "
        "runpy.run_module('marginlab', run_name='__main__', alter_sys=True)"
    ),
}


@pytest.mark.parametrize("start", _STARTS)
def test_no_process_imports_from_the_working_folder(home, tmp_path, monkeypatch, start):
    """A MATLAB file takes the fitter, the reading worker and its isolated reader."""
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    (folder := tmp_path / "homework").mkdir()
    for name in ("signal", "pickle", "numpy", "scipy", "quadprog", "threading"):
        (folder / f"{name}.py").write_text("open('imported', 'w'); raise SystemExit(1)")
    savemat(folder / "two.mat", {"X": [[0, 0], [2, 0], [3, 1]], "y": [[-1], [1], [1]]})
    hook = textwrap.indent(textwrap.dedent(_ON_FIRST_FIT), "    ")
    (program := tmp_path / "program.py").write_text(
        f"if __name__ == '__main__':{hook}    {_STARTS[start]}"
    )
    command = [sys.executable, program, "two.mat"]
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=PATIENCE_SECONDS)
    assert done.stdout.split()[:1] == [b"optimal"], done
    assert not (folder / "imported").exists()
