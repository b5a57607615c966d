"""What stands beside the canvas may skip frames of a drag, but never the last."""

from types import SimpleNamespace

from PySide6.QtCore import QObject

from marginlab.gui.state.pacer import Pacer
from support.driver import wait_until


def test_frames_are_skipped_only_in_motion_and_the_last_is_drawn(qapp):
    store, runner = SimpleNamespace(gesture=None), SimpleNamespace(settled=False)
    drawn, parent, frame = [], QObject(), 0
    pacer = Pacer(SimpleNamespace(store=store, runner=runner), lambda: drawn.append(frame), parent)
    for frame in range(1, 7):
        store.gesture = frame > 2
        pacer.ask()
    assert drawn == [1, 2, 3]
    wait_until(lambda: drawn == [1, 2, 3, 6])
    runner.settled, frame = True, 7
    pacer.ask()
    assert drawn[-1] == 7
