"""Any inputs, all the classes, weights, and test points for them."""

from dataclasses import replace

import pytest

from marginlab import files
from marginlab.dataset import Roles
from marginlab.document import Scene
from marginlab.files import Choice, FileError, Precedent

FLOWERS = """Id,a,b,c,kind,note
1,1.5,2,30,rose,p
2,2.5,4,10,iris,q
3,3.5,8,20,lily,r
4,4.5,6,5,iris,s
"""
ALL = Choice(inputs="all", multiclass=True)


def points(text, choice=ALL, remark=lambda _: None, **changes):
    return files.to_document(files.read_text(text), replace(choice, **changes), remark).points


def as_test(training, text, choice=ALL, roles=None, remark=lambda _: None):
    table, test = files.read_text(training), files.read_text(text)
    precedent = Precedent.of(table, files.settle_columns(table, choice))
    trained = files.to_document(table, choice)
    trained = replace(trained, points=replace(trained.points, roles=roles or trained.points.roles))
    test = files.aligned(test, precedent)
    carried = files.carried_over(precedent.following(trained), test, chosen=False)
    return files.to_test_document(test, trained, carried, precedent, remark).points


def test_all_is_every_number_but_an_index_and_the_classes_are_sorted():
    found = points(FLOWERS)
    assert (found.columns, found.classes) == (("a", "b", "c"), ("iris", "lily", "rose"))
    assert found.labels.tolist() == [2, 0, 1, 0]
    assert found.problem("classify")[0][0].tolist() == [1.5, 2, 30]


def test_inputs_keep_the_order_they_were_given_in():
    X, y = points(FLOWERS, Choice("regress", y=1, inputs=(3, 2))).problem("regress")
    assert (X[0].tolist(), y[0]) == ([30, 2], 1.5)


def test_numbered_classes_sort_as_numbers_and_sparse_zeros_are_filled_in():
    found = points("10 1:1 3:2\n9 2:5\n2 3:1\n")
    assert (found.classes, found.values[1].tolist()) == (("2", "9", "10"), [0, 5, 0])


def test_chosen_columns_with_no_names_keep_their_numbers():
    assert points("1 1:1 4:2\n2 2:5\n", inputs=(3, 1)).columns == ("column 4", "column 2")


@pytest.mark.parametrize("text", ["h,p\n0.5,no\n2,yes\n", "p,h\nno,0.5\nyes,2\n", "0.5,0\n2,1\n"])
def test_two_columns_are_one_input_and_a_label(text):
    found = points(text, Choice("classify"))
    assert (found.values.tolist(), found.signs.tolist()) == ([[0.5], [2]], [-1, 1])
    assert found.roles == Roles(0, None)


def test_weights_are_no_input_and_must_be_above_zero():
    found = points("v,a,b,k\n2,0,1,p\n,5,5,p\n0.5,1,0,q\n", Choice(weights=0))
    assert (found.columns, found.weights.tolist()) == (("a", "b"), [2, 0.5])
    with pytest.raises(FileError, match=r'Line 3: "0" in "v" is no weight'):
        points("v,a,b,k\n2,0,1,p\n0,1,0,q\n", Choice(weights=0))


@pytest.mark.parametrize(
    ("text", "positive", "values"),
    [
        ("0.5,0\n2,1\n", None, [[0.5, 0], [2, 1]]),
        ("h\n0.5\n2\n", None, [[0.5], [2]]),
        ("0.5,3,a\n2,4,b\n", None, [[0.5, 3], [2, 4]]),
        ("0.5,3,a\n2,4,b\n", "a", [[0.5, 3]]),
    ],
)
def test_one_class_needs_no_label(text, positive, values):
    assert points(text, Choice(labelled=False, positive=positive)).values.tolist() == values


def test_measurements_are_not_taken_for_classes():
    with pytest.raises(FileError, match="30 different values"):
        points("".join(f"{k},{k % 7},{k / 8}\n" for k in range(30)), label=2)


def test_the_other_columns_are_kept_unless_a_point_lacks_them():
    remarks = []
    text = "a,b,gap,c,k\n1,2,,3,p\n4,5,9,6,q\n"
    found = points(text, Choice(x=3, y=0, label=4, keep_others=True), remarks.append)
    assert (found.columns, found.roles) == (("a", "b", "c"), Roles(2, 0))
    assert '"gap" was left out' in remarks[0].text


def test_test_points_are_matched_by_the_names_of_columns_and_classes():
    found = as_test(FLOWERS, "kind,c,extra,b,a\nRose,3,9,2,1\nlily,6,9,5,4\n")
    assert (found.values.tolist(), found.labels.tolist()) == ([[1, 2, 3], [4, 5, 6]], [2, 1])
    with pytest.raises(FileError, match='needs the column "c"'):
        as_test(FLOWERS, "a,b,d,kind\n1,2,3,rose\n")
    with pytest.raises(FileError, match='test points have "fern"'):
        as_test(FLOWERS, "a,b,c,kind\n1,2,3,fern\n")


def test_a_sparse_test_file_may_never_mention_a_feature():
    found = as_test("1 1:1 3:2\n2 2:5\n3 4:1\n", "3 2:7\n")
    assert (found.values.tolist(), found.labels.tolist()) == ([[0, 7, 0, 0]], [2])


def test_test_points_follow_a_change_of_the_plotted_columns():
    choice = Choice(x=0, y=1, label=3, keep_others=True)
    found = as_test("1.5,2,3,p\n4,5,6,q\n", "7.5,8,9,q\n", choice, Roles(2, 0))
    assert found.values.tolist() == [[7.5, 8, 9]]


def test_an_unused_column_that_the_test_points_lack_is_pointed_out():
    remarks, choice = [], Choice(x=0, y=1, label=3, keep_others=True)
    found = as_test("a,b,c,k\n1,2,3,p\n4,5,6,q\n", "b,a,k\n8,7,q\n", choice, None, remarks.append)
    assert found.values.tolist() == [[7, 8, 4.5]]
    assert 'lack "c"' in remarks[0].text


def test_a_scene_as_test_points_is_matched_by_name_too():
    trained = files.to_document(files.read_text(FLOWERS), ALL)
    other = files.to_document(files.read_text("c,b,a,kind\n3,2,1,rose\n6,5,4,lily\n"), ALL)
    found = files.scene_as_test(Scene(other), trained).points
    assert (found.values[0].tolist(), found.labels.tolist()) == ([1, 2, 3], [2, 1])
