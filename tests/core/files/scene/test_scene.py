import json
from dataclasses import replace
from pathlib import Path

import pytest

from marginlab import files
from marginlab.box import Box
from marginlab.dataset import Dataset
from marginlab.document import Document, Layout, Provenance, SampleSpec, Scene, ViewState
from marginlab.solvers.bounds.settings import BoundSettings
from marginlab.solvers.model import Model
from support import commands
from support.drawings import model_of
from tests.support.tables import named

# Never change these. All but the one edited by hand were written by the first release.
STORED = Path(__file__).with_name("version1")
VERSION_1 = STORED / "edited-by-hand.mlab"
SCENE = Scene(
    Document(
        points=named(
            Dataset.from_signs([[0.1, 0.1 + 0.2], [1e-300, 1700000000.25]], [-1, 1]),
            "Größe",
            "mass",
            "kind",
            "=1+1",
            "b",
        ),
        test=Dataset.from_signs([[2, 3]], 1),
        model=Model(
            "classify",
            "svm",
            "rbf",
            {"sigma": 0.3, "degree": 2, "coef0": 0.5, "features": 3},
            "C",
            10,
            False,
            True,
        ),
        pinned=Model(method="fisher", parametrisation="reg_gamma", strength=0),
        bounds=BoundSettings(0.1, 2, 3, 0.25, 4),
        provenance=Provenance(
            SampleSpec("drawing", 0.06, 2, 7, Dataset.from_signs([[0, 0], [1, 1]], [-1, 1]), 1),
            model_of(kernel="rbf", sigma=0.5),
            BoundSettings(0.1),
            frozenset({"C", "sigma"}),
            "The offset was changed.",
        ),
        skipped_rows=3,
        title="Version 1",
        note="Every later Marginlab must read this file.\nNever change it.",
    ),
    Layout(Box(-1, 2, -3, 4), False, {"shading": False}, (ViewState("sweep", "sweep"),), "sigma"),
)


def test_version_1_still_opens():
    assert files.read_file(VERSION_1) == SCENE


@pytest.mark.parametrize("name", ["empty", "every-entry", "guarantee", "lesson", "regression"])
def test_a_scene_of_the_first_release_is_saved_again_to_the_letter(name):
    text = (STORED / f"{name}.mlab").read_text("utf-8")
    assert files.scene_to_text(files.scene_from_text(text)) == text


@pytest.mark.parametrize(
    ("name", "objective", "guarantee", "bound", "value"),
    [
        ("guarantee", 0.5012924004048048, True, "holdout", 0.30849710781876083),
        ("regression", 0.6295352537517855, True, "ridge", 10.49214848656343),
        ("lesson", 7.434944237918224, False, "compression", 0.3674089548644248),
    ],
)
def test_a_scene_of_the_first_release_gives_its_numbers(name, objective, guarantee, bound, value):
    result = json.loads(commands.marginlab("fit", str(STORED / f"{name}.mlab"), "--json").out)
    assert result["objective"] == pytest.approx(objective) and result["guarantee"] is guarantee
    assert result["bounds"][bound]["value"] == pytest.approx(value)
    assert result["leading"] == ("witness" if bound == "ridge" else bound)


def test_a_whole_number_may_have_a_decimal_point():
    text = VERSION_1.read_text("utf-8")
    for entry in ('"degree": 2', '"size": 2', '"seed": 7', '"skipped_rows": 3'):
        text = text.replace(entry, entry + ".0")
    assert files.scene_to_text(files.read_text(text)) == files.scene_to_text(
        files.read_file(VERSION_1)
    )


@pytest.mark.parametrize(
    "scene", [SCENE, Scene(), Scene(Document(note='], [ "\\ \ud800\r\0\ufeff'))]
)
def test_a_scene_reads_back_equal(scene, tmp_path):
    files.save(scene, tmp_path / "a.mlab")
    assert files.read_file(tmp_path / "a.mlab") == scene


def test_each_point_has_a_line_of_its_own():
    assert "\n    [0.1, 0.30000000000000004, -1],\n" in files.scene_to_text(SCENE)


def test_a_scene_survives_an_editor():
    text = json.dumps(json.loads(VERSION_1.read_bytes()), sort_keys=True, indent="\t")
    assert files.read_bytes(text.replace("\n", "\r\n").encode("utf-16")) == SCENE


def test_entries_that_are_left_out_take_their_defaults():
    text = '{"format": "marginlab-scene", "version": 1, "points": [[1, 2, -1]]}'
    assert files.read_text(text) == Scene(
        replace(Document(), points=Dataset.from_signs([[1, 2]], -1))
    )


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ('"version": 1,', '"version": 99, "novelty": 1,', "newer Marginlab"),
        ('"version": 1,', "", "version must be"),
        ('"title"', '"titel"', 'unknown field "titel"'),
        ('"seed": 7,', "", 'source.recipe: .* missing required field "seed"'),
        ('"method": "svm"', '"method": "tree"', 'model.method must be one of svm, .* "tree"'),
        ('"task": "classify"', '"task": "regress"', "model.task"),
        ('"spelling": "C"', '"spelling": "constraint"', "model.spelling"),
        ('"sigma": 0.3', '"sigma": -1', "sigma must be a number above 0"),
        ('"sigma": 0.3', '"sigma": NaN', "model: sigma must be a number above 0, not nan"),
        ('"degree": 2', '"degree": 2.5', "model: degree must be a whole number"),
        ('"strength": 10.0', '"strength": 0', "C must be a number above 0"),
        ('"offset": false', '"offset": 0', 'model.offset: Expected "bool"'),
        ('"seed": 7', '"seed": 7.5', "source.recipe.seed must be a whole number"),
        ('"degree": 2', '"degree": 1' + 400 * "0", "degree must be a whole number"),
        ("[2.0, 3.0, 1]", "[2.0, 3.0]", r"test\[0\]: .* of length 3"),
        ('"delta": 0.1, ', '"delta": 1.5, ', "delta must be"),
        ('"population": "drawing"', '"population": "stars"', "no population called"),
        ("[2.0, 3.0, 1]", "[2.0, 3.0, 0]", "point 1 of test"),
        ("[1e-300,", "[1e999,", "point 2 of points"),
        ('"right": 2.0', '"right": -1.0', "view.box"),
        ("[2.0, 3.0, 1]", "[2.0, 3.0, 1", "not valid JSON"),
    ],
)
def test_a_damaged_scene_is_refused_by_name(old, new, says):
    text = VERSION_1.read_text("utf-8")
    assert old in text
    with pytest.raises(files.FileError, match=says):
        files.read_text(text.replace(old, new))


def test_what_version_1_cannot_hold_is_saved_as_version_2():
    model = Model("regress", "svr", params={"epsilon": 0.25, "degree": 2})
    for document in (Document(model=model), replace(SCENE.document, pinned=model)):
        text = files.scene_to_text(Scene(document))
        assert json.loads(text)["version"] == 2 and files.read_text(text) == Scene(document)
    with pytest.raises(files.FileError, match=r'pinned.params must be one of .*, not "eps"'):
        files.read_text(text.replace('"epsilon"', '"eps"'))
