"""Scenes whose points have more columns or classes than version 1 holds, or weights."""

import json
from dataclasses import replace

import numpy as np
import pytest

from marginlab.analysis import analyse
from marginlab.dataset import Dataset, Roles
from marginlab.document import Document, Layout, Scene
from marginlab.files.errors import FileError
from marginlab.files.scene import scene_from_text, scene_to_text
from marginlab.solvers.model import Model

PLAIN = Dataset.of([[0, 0], [2, 1]], [0, 1])
WIDE = replace(
    Dataset.of(np.arange(12).reshape(4, 3) ** 2 / 7, [0, 1, 2, 1], [1, 2.5, 1, 1]),
    columns=("a", None, '], ["c"'),
    classes=("x,y", "=1", None),
    label_column="kind",
    dated=(2,),
    roles=Roles(2, 0, (0, 1)),
)
SCENES = {
    "everything": Scene(
        Document(WIDE, WIDE.only([1]), Model(class_weights=(1, 2, 3), strategy="one-vs-rest")),
        Layout(cuts={1: 0.25}, focus=(0, 2)),
    ),
    "one input": Scene(Document(Dataset.of([[0], [1]], [0, 1]))),
    "weights": Scene(Document(PLAIN.reweighted([0], 3))),
    "swapped": Scene(Document(replace(PLAIN, roles=Roles(1, 0)))),
    "balanced": Scene(Document(PLAIN, model=Model(class_weights="balanced"))),
}


@pytest.mark.parametrize("scene", SCENES.values(), ids=SCENES)
def test_it_is_saved_as_version_2_and_opens_whole(scene):
    text = scene_to_text(scene)
    assert json.loads(text)["version"] == 2
    assert scene_from_text(text) == scene
    assert analyse(scene.document).fit.status == "optimal"


def test_a_scene_that_is_plain_again_is_version_1_again():
    points = PLAIN.reweighted([0], 3).reweighted([0], 1)
    assert json.loads(scene_to_text(Scene(Document(points))))["version"] == 1


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"points": [[1, 2, 3, 0]]}, "point 1 of table.points must be 3 values"),
        ({"points": [[1, 2, 3, 0, 1], [1, 2, 3, 3, 1]]}, "point 2 of table.points"),
        ({"test": [[1, 2, 3, 0, 0]]}, "a weight above 0"),
        ({"up": 2}, "across and up must be different columns from 0 to 2"),
        ({"inputs": [3]}, "table.inputs"),
        ({"classes": ["a"]}, "two names or more"),
    ],
)
def test_a_faulty_table_is_refused_by_name(change, says):
    entries = json.loads(scene_to_text(SCENES["everything"]))
    entries["table"] |= change
    with pytest.raises(FileError, match=says):
        scene_from_text(json.dumps(entries))
