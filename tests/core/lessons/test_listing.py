"""The built-in examples and courses, and folders of scenes."""

import numpy as np
import pytest

from marginlab import files, lessons, populations
from marginlab.analysis import analyse
from marginlab.box import Box
from marginlab.guarantee import as_tuned, resample
from marginlab.studies import sweep


@pytest.mark.parametrize("entry", lessons.examples(), ids=lambda entry: entry.name)
def test_an_example_opens_fitted_and_in_view(entry):
    scene = entry.scene()
    analysis, seen, box = (
        analyse(scene.document),
        Box.around(scene.document.points.values),
        scene.layout.box,
    )
    assert entry.title == scene.document.title != ""
    assert analysis.solution.status == "optimal"
    assert not analysis.guarantee_status.guarantee
    if scene.document.provenance:
        assert scene.document == as_tuned(scene.document)
        assert scene.document.points == populations.sample(scene.document.provenance.spec)
        assert analyse(resample(scene.document)).guarantee_status.guarantee
    assert box.left < seen.left < seen.right < box.right
    assert box.bottom < seen.bottom < seen.top < box.top
    sweepable = [each.name for each in sweep.parameters(scene.document)]
    assert scene.layout.slider in (None, *sweepable)


def test_the_opening_example_usually_guarantees_less_than_a_half():
    document, values = lessons.opening_scene().document, []
    assert lessons.examples()[0].scene().document == document
    assert len(document.points) == 50
    for _ in range(101):
        analysis = analyse(document := resample(document))
        assert analysis.guarantee_status.guarantee
        values.append(analysis.bounds[analysis.leading].value)
    assert np.median(values) < 0.45


def test_a_folder_of_scenes_is_listed_in_natural_order(tmp_path):
    for name in ("10 last", "2 middle", "1 First"):
        files.save(lessons.opening_scene(), tmp_path / f"{name}.mlab")
    (tmp_path / "3 damaged.MLAB").write_text("1,2,1\n3,4,-1\n")
    (tmp_path / "._1 First.mlab").write_bytes(b"\0")
    (tmp_path / "notes.txt").write_text("Week 1")
    found = lessons.in_folder(tmp_path)
    assert [entry.name for entry in found] == ["1 First", "2 middle", "3 damaged", "10 last"]
    assert found[2].title == "3 damaged"
    with pytest.raises(files.FileError, match="not a scene"):
        found[2].scene()


def test_a_folder_without_scenes_is_refused(tmp_path):
    with pytest.raises(files.FileError, match=r"no \.mlab scenes"):
        lessons.in_folder(tmp_path)
    with pytest.raises(files.FileError, match="cannot be read"):
        lessons.in_folder(tmp_path / "missing")
