"""The status bar: what is under the cursor, and the progress of long work."""

from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from marginlab.gui.state.job_queue import QUIET_SECONDS
from marginlab.gui.state.session import Session
from marginlab.gui.widgets.basic import button, holder, label, row

_MESSAGE_MILLISECONDS = 4000


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self.hint, self.spot, self.task = label(role="faint"), label(), label()
        for text in (self.hint, self.spot):
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedSize(140, 10)
        self.bar.setAccessibleName("Progress")
        self.cancel = button("Cancel", "Stop this work (Esc)", session.cancel)
        self.cancel.setStyleSheet("padding: 1px 10px;")
        self.busy = holder(row(self.task, self.bar, self.cancel))
        self.busy.hide()
        self.setContentsMargins(8, 0, 8, 0)
        self.addWidget(self.hint, 2)
        self.addWidget(self.spot, 1)
        self.addPermanentWidget(self.busy)
        self.setFixedHeight(self.fontMetrics().height() + 13)
        session.done.connect(lambda text: self.showMessage(text, _MESSAGE_MILLISECONDS))
        for queue in session.queues:
            queue.ticked.connect(self._refresh)

    def _refresh(self) -> None:
        running = (queue.running for queue in self._session.queues)
        request = next((each for each in running if each and each.is_long), None)
        self.busy.setVisible(request is not None)
        if request:
            seconds = request.silence
            silent = f" No answer for {seconds:.0f} s." if seconds > QUIET_SECONDS else ""
            self.task.setText(f"{'Stopping' if request.abandoned else request.title}…{silent}")
            self.bar.setRange(0, 1000 if request.share else 0)
            self.bar.setValue(round(1000 * min(max(request.share or 0, 0), 1)))
