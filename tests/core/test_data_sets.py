"""The built-in data sets are their publishers', carry their credit, and go by their names."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_iris, load_wine

from marginlab import lessons, load
from support.commands import marginlab


@pytest.mark.parametrize(("name", "published"), [("iris", load_iris), ("wine", load_wine)])
def test_they_are_scikit_learns(name, published):
    (X, y), (inputs, labels) = load(name), published(return_X_y=True)
    assert np.array_equal(X, inputs)
    assert np.array_equal(np.unique(y, return_inverse=True)[1], labels)


def test_the_penguins_have_their_published_counts_and_means():
    X, y = load("penguins")
    assert [(y == each).sum() for each in ("Adelie", "Chinstrap", "Gentoo")] == [151, 68, 123]
    assert X.mean(axis=0) == pytest.approx([43.92, 17.15, 200.92, 4201.75], abs=0.005)


def test_engels_line_is_the_published_one():
    X, y = load("engel")
    assert np.polyfit(X[:, 0], y, 1) == pytest.approx([0.4852, 147.4754], abs=1e-4)


def test_each_has_its_terms_on_screen_and_in_the_list():
    for entry in lessons.data_sets().values():
        note = entry.scene().document.note
        assert "Licence: CC" in note or "Public domain" in note
        assert entry.path.name in entry.path.with_name("LICENCES.txt").read_text("utf-8")


def test_an_unknown_name_is_answered_with_the_list():
    with pytest.raises(ValueError, match="engel, iris, penguins, wine"):
        load("pengiuns")
    assert "engel, iris, penguins, wine" in marginlab("pengiuns").err


def test_a_command_takes_the_name_unless_a_file_has_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    found = json.loads(marginlab("fit", "penguins", "--columns", "all", "--json").out)
    assert (found["n"], len(found["columns"]), len(found["classes"])) == (342, 4, 3)
    Path("penguins").write_text("0,0,-1\n1,1,1\n")
    assert json.loads(marginlab("fit", "penguins", "--json").out)["n"] == 2
