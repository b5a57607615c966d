"""Steps: their storage, their patches, and moving and rewriting them."""

import json
from dataclasses import replace

import numpy as np
import pytest

from marginlab import files, guarantee, populations
from marginlab.analysis import analyse
from marginlab.document import Layout, SampleSpec, Scene, ViewState
from marginlab.lessons import stepping
from marginlab.lessons.markup import as_html
from support.lessons import STEPS, lesson
from support.scenes import changed, sampled

BLOBS = {"sample": {"population": "blobs", "seed": 4}}


def reopened(scene):
    return files.scene_from_text(files.scene_to_text(scene))


def is_guarantee(scene):
    return analyse(scene.document).guarantee_status.guarantee


def shown(scene):
    return replace(scene.document, lesson=None, place=0), scene.layout


def edited(scene, **settings):
    document = guarantee.track(scene.document, changed(scene.document, **settings))
    return replace(scene, document=document)


def test_a_lesson_opens_at_its_first_step_and_is_saved_without_its_points():
    scene = lesson(*STEPS, title="Bands")
    assert scene.document.points == populations.sample(SampleSpec("blobs", 0.2, 20, 1))
    assert scene.document.model.strength == 0.1 and is_guarantee(scene)
    stored = json.loads(files.scene_to_text(stepping.at_step(scene, 2)))
    assert (stored["version"], stored["points"], "resume" in stored) == (2, [], False)
    assert stored["steps"][1] == STEPS[1] and reopened(scene) == scene


def test_changes_that_no_step_holds_are_saved_too():
    live = edited(stepping.at_step(lesson(*STEPS), 1), strength=5.0)
    assert reopened(live) == live
    assert stepping.at_step(reopened(live), 1).document.model.strength == 0.1


def test_without_its_last_step_a_scene_is_saved_as_version_1():
    scene = stepping.without_step(lesson(STEPS[0]))
    assert json.loads(files.scene_to_text(scene))["version"] == 1


def test_live_edits_carry_on_and_a_jump_drops_them():
    live = stepping.following(edited(lesson(*STEPS), kernel="poly"))
    assert (live.document.model.kernel, len(live.document.points)) == ("poly", 21)
    assert live.layout.views == (ViewState("losses", "losses"),)
    assert stepping.at_step(live, 1).document.model.kernel == "linear"
    assert stepping.following(lesson(*STEPS)) == stepping.at_step(live, 1)


def test_points_are_moved_removed_and_added_by_number():
    patch = {"move_points": [[3, 5, 6]], "remove_points": [1], "add_points": [[7, 8, -1]]}
    points = lesson({"patch": patch}, points=[[0, 0, 1], [1, 1, -1], [2, 2, 1]]).document.points
    assert np.c_[points.values, points.signs].tolist() == [[1, 1, -1], [5, 6, 1], [7, 8, -1]]


@pytest.mark.parametrize(
    ("patches", "holds"),
    [
        ([{"model": {"kernel": "rbf"}}], False),
        ([{"model": {"strength": 0.123}}], False),
        ([{"model": {"strength": 10}}], True),
        ([{"model": {"kernel": "rbf"}, "sample": {}}], True),
        ([{"model": {"kernel": "rbf"}, **BLOBS}], False),
        ([{"sample": {}}, {"model": {"kernel": "rbf"}, **BLOBS}], False),
        ([{"model": {"offset": False}, "source": {"model": {"offset": False}}}], False),
        ([{"model": {"offset": False}}, {"source": {"spoiled": None}}], False),
        ([{"sample": {"tuned": True}}], False),
        ([{"move_points": [[1, 0, 0]]}], False),
    ],
)
def test_a_patch_keeps_a_guarantee_only_by_the_rules(patches, holds):
    scene = lesson(*({"patch": patch} for patch in (BLOBS, *patches)))
    assert is_guarantee(stepping.at_step(scene, len(patches))) == holds


def test_a_window_picks_its_own_seed_only_for_a_step_that_asks():
    scene, seen = (
        lesson({"patch": BLOBS}, {"patch": {"sample": {"random": True}}}),
        guarantee.Seen(),
    )
    assert stepping.with_own_seed(scene, seen) == scene
    status = analyse(
        stepping.with_own_seed(stepping.following(scene), seen).document
    ).guarantee_status
    assert status.guarantee and not status.proviso


def test_a_recorded_step_remembers_what_was_chosen_after_its_sample_was_seen():
    scene = stepping.with_new_step(Scene(sampled("blobs")))
    fresh = replace(scene, document=guarantee.resample(scene.document))
    honest = reopened(stepping.with_new_step(fresh))
    tuned = reopened(stepping.with_new_step(edited(fresh, offset=False)))
    assert list(honest.document.lesson.steps[1].patch) == ["sample"]
    assert is_guarantee(stepping.at_step(honest, 1))
    assert not is_guarantee(stepping.at_step(tuned, 1))


def test_a_new_step_shows_the_scene_that_was_set_up():
    wanted = Scene(sampled("sine", features=4), Layout(layers={"origin": False}, slider="n"))
    first = lesson(*STEPS[:2])
    live = replace(wanted, document=replace(wanted.document, lesson=first.document.lesson))
    added = stepping.with_new_step(live)
    assert added.document.place == 1 and shown(added) == shown(wanted)


def test_reordering_and_deleting_leave_each_step_its_scene_and_its_bounds():
    def each_step(scene):
        places = range(len(scene.document.lesson.steps))
        every = (stepping.at_step(scene, place) for place in places)
        return {s.document.step.title: (shown(s), s.document.taught_bounds) for s in every}

    scene = lesson(*STEPS)
    before = each_step(scene)
    moved = each_step(reopened(stepping.with_step_moved(scene, 2)))
    assert moved == before and list(moved)[2] == STEPS[0]["title"]
    del before[STEPS[0]["title"]]
    assert each_step(stepping.without_step(scene)) == before


@pytest.mark.parametrize(
    ("step", "named"),
    [
        ({"txet": ""}, "txet"),
        ({"numbers": ["speed"]}, "speed"),
        ({"controls": ["volume"]}, "volume"),
        ({"bounds": ["vc"]}, "vc"),
        ({"text": r"$\input{notes}$"}, r"\input"),
        ({"formula": r"\href{x}{y}"}, r"\href"),
        ({"patch": {"model": {"kernal": "rbf"}}}, "kernal"),
        ({"patch": {"model": {"strength": -1}}}, "model"),
        ({"patch": {"steps": []}}, "steps"),
        ({"patch": {"sample": {"population": "cats"}}}, "cats"),
        ({"patch": {"sample": {"size": 0}}}, "sample"),
        ({"patch": {"remove_points": [99]}}, "99"),
        ({"patch": {"view": {"views": [3]}}}, "views"),
    ],
)
def test_a_bad_step_is_refused_by_number_and_name(step, named):
    with pytest.raises(files.FileError, match=r"[Ss]tep 2") as refusal:
        lesson(STEPS[0], step)
    assert named in str(refusal.value)


def test_markdown_has_emphasis_lists_and_maths_and_nothing_that_loads():
    def html(text):
        return as_html(text, lambda maths: f"[{maths.latex}]")

    assert html("- **a** $x_i * y_i * z$") == (
        "<ul>\n<li><strong>a</strong> [\\textstyle x_i * y_i * z]</li>\n</ul>\n"
    )
    assert html(r"$5 or $6, \$x\$ and $$a$$") == "<p>$5 or $6, $x$ and [a]</p>\n"
    assert html("![a](a.png) [b](b.html) <img src=c>") == (
        "<p>![a](a.png) [b](b.html) &lt;img src=c&gt;</p>\n"
    )
