import numpy as np

from marginlab.gui.state.pointer import grid_steps


def test_a_canvas_with_no_room_between_its_axes_still_has_a_scale(ui):
    ui.canvas.view.resize(300, 0)
    assert ui.canvas.frame.height() == 0
    assert np.isfinite(grid_steps(ui.canvas.mapping)).all()
