"""The matching scikit-learn call, for a model whose conventions are not scikit-learn's."""

from PySide6.QtCore import Qt, Signal

from marginlab.gui.panels import Panel
from marginlab.gui.state.session import Session
from marginlab.gui.state.store import Store
from marginlab.gui.widgets.basic import column, holder, label, link, row
from marginlab.report.in_sklearn import NoMatch, differences, matching_call
from marginlab.solvers.fit import effective


def differs(store: Store) -> bool:
    """A lesson keeps to its own conventions."""
    return store.document.lesson is None and bool(differences(effective(store.document.model)))


class SklearnPanel(Panel):
    copy_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        session.store.changed.connect(self._pacer.ask)
        self.call, self.why = label(wrap=True), label(role="faint", wrap=True)
        self.call.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.call.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.copy = link("Copy the call", "With its imports")
        self.copy.clicked.connect(self.copy_wanted)
        card = holder(column(self.call, margin=6), "card")
        self.setLayout(column(self.why, card, row(self.copy, None), spacing=4))

    def _refresh(self) -> None:
        self.why.setText(" ".join(differences(effective(self._store.document.model))))
        if analysis := self._runner.analysis:
            try:
                text, has_call = matching_call(analysis.fit).model, True
            except NoMatch as reason:
                text, has_call = str(reason), False
            self.call.setText(text)
            self.copy.setEnabled(has_call)
