"""Marginlab as its command starts it, ended once it has painted a fit."""

import sys
from typing import Any

from marginlab import cli
from marginlab.worker import Worker


def main() -> int:
    start = Worker.start

    def start_then_watch(worker: Worker) -> Any:
        """Patches the window only after the first worker's start, so as not to delay that."""
        Worker.start = start  # type: ignore[method-assign]
        channel = start(worker)
        _end_at_first_fit()
        return channel

    Worker.start = start_then_watch  # type: ignore[method-assign,assignment]
    return cli.main([])


def _end_at_first_fit() -> None:
    from PySide6.QtGui import QPaintEvent
    from PySide6.QtWidgets import QApplication

    from marginlab.gui.views.canvas import Canvas

    paint = Canvas.paintEvent

    def paint_and_end(canvas: Canvas, event: QPaintEvent) -> None:
        paint(canvas, event)
        if canvas.runner.frame and canvas.runner.frame.picture:
            print("painted", flush=True)
            QApplication.exit()

    Canvas.paintEvent = paint_and_end


if __name__ == "__main__":
    sys.exit(main())
