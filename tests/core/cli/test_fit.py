import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from marginlab import options
from support.commands import marginlab
from support.data import public_data

KEYS = """status message n skipped_rows class_counts w b norm_w margin objective gap support values
    train_errors test_errors train_mse test_mse bounds rademacher
    n_test model leading guarantee guarantee_reason guaranteed floor warnings
    columns classes alpha slack predictions fits
    train_confusion test_confusion train_auc test_auc train_r2 test_r2"""


def fit(line):
    return marginlab("fit", *line.split(), "--json")


def test_two_points():
    run = fit("two.csv --reg-gamma 0.25")
    result = run.json
    assert (run.status, run.err, set(result)) == (0, "", set(KEYS.split()))
    assert [*result["w"], result["b"], result["margin"]] == approx([1, 0, -1, 1])
    assert (result["objective"], result["values"]) == (approx(0.5), approx([-1, 1]))
    assert (result["support"], result["class_counts"]) == ([0, 1], [1, 1])
    assert set(result["bounds"]["holdout"]) == {"value", "terms", "reason"}
    assert result["rademacher"] == approx(
        {"empirical": 1, "exact": True, "standard_error": 0, "trace": 1, "worst_case": 2**0.5}
    )
    assert fit("--reg-gamma 0.25 two.csv") == run


@pytest.mark.parametrize("how", ["--method least-squares", "--task regress --reg-lambda 0"])
def test_regression(how):
    result = fit(f"line.csv {how} --test line.csv").json
    assert [*result["w"], result["b"], result["test_mse"]] == approx([2, 1, 0], abs=1e-12)
    assert (result["skipped_rows"], result["class_counts"]) == (1, None)


def test_the_default_sigma_is_stated():
    assert fit("two.csv --kernel rbf").json["model"]["sigma"] == approx(1 / 3)
    assert "σ = 0.333333" in marginlab("fit", "two.csv", "--kernel", "rbf").out


def test_no_fit_still_prints_its_json():
    run = fit("xor.csv --method hard-svm")
    assert (run.status, run.json["status"]) == (1, "not-separable")
    assert [run.json[key] for key in ("w", "b", "values", "objective", "gap")] == [None] * 5


def test_an_inexact_fit_warns():
    Path("close.csv").write_text("".join(f"{k / 40},{k * 7 % 5}\n" for k in range(40)))
    run = fit("close.csv --method least-squares --kernel rbf --sigma 1")
    assert (run.status, run.json["status"]) == (0, "inexact")
    assert run.json["message"] in run.err
    assert [f"marginlab: {each}" for each in run.json["warnings"]] == run.err.splitlines()


def test_ripley():
    training, test = public_data("synth.tr"), public_data("synth.te")
    model = ["--kernel", "rbf", "--rbf-gamma", "4", "--C", "1"]
    result = marginlab("fit", training, *model, "--test", test, "--json").json
    assert (len(result["support"]), result["train_errors"], result["test_errors"]) == (96, 28, 96)


@pytest.mark.parametrize(
    ("text", "count", "errors"),
    [
        ("kind,age,size\ncat,0,0\ncat,0,3\n", 2, 1),
        ("7,3,0,dog\n8,0,0,eel\n", 1, 0),
        ("3,0,dog\n", 1, 0),
    ],
)
def test_a_test_file_follows_the_training_file(text, count, errors):
    Path("test.csv").write_text(text)
    choice = "--x size --y age --label kind --positive cat --negative dog"
    result = fit(f"pets.csv {choice} --test test.csv").json
    assert (result["n_test"], result["test_errors"]) == (count, errors)


def test_training_and_test_points_from_one_file():
    np.savez("both.npz", X=np.eye(2), y=[0, 1], Xtest=np.eye(3, 2), ytest=[0, 1, 1])
    run = fit("both.npz --test both.npz --test-sheet 2")
    assert (run.json["n"], run.json["n_test"]) == (2, 3)
    assert 'reading "X and y"' in run.err


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("two.csv --kernel rbf --gamma 4", ["--rbf-gamma", "--reg-gamma"]),
        ("two.csv --gamma", ["--rbf-gamma"]),
        ("two.csv --C 0", ["--C", "above 0"]),
        ("two.csv --C nan", ["--C", "above 0"]),
        ("two.csv --C lots", ["--C", "lots"]),
        ("two.csv --C 1 --reg-lambda 1", ["only one"]),
        ("two.csv --degree 2.5", ["whole number"]),
        ("two.csv --meth svm", ["--meth"]),
        ("two.csv --method tree", ["hard-svm"]),
        ("two.csv --method lasso --kernel rbf", ["explicit features"]),
        ("two.csv --method svm --task regress", ["cannot regress"]),
        ("two.csv --method ridge --label 3", ["--task classify"]),
        ("two.csv --x size", ['no column "size"']),
        ("two.csv --test slip.csv", ["slip.csv", "Line 3", "1O.5"]),
        ("line.csv", ['2 "height"', "--task regress"]),
        ("pets.csv", ['4 "kind"', "--label"]),
        ("pets.csv --x 2 --y 3 --label 4", ['"eel"', "--positive"]),
        ("absent.csv", ["absent.csv", "no such file"]),
        (".", ["folder"]),
        ("", ["FILE"]),
    ],
)
def test_refusals(line, says):
    run = fit(line)
    assert (run.status, run.out) == (2, "")
    assert [word for word in says if word not in run.err] == []
    assert len(run.err.splitlines()) <= 2


def test_an_option_without_effect_is_pointed_out():
    assert "--sigma has no effect" in fit("two.csv --sigma 2").err


def test_every_python_keyword_is_an_option():
    listing = marginlab("fit", "--help").out
    names = (*options.model_options(), *options.BOUND_OPTIONS)
    assert [name for name in names if f"--{name.replace('_', '-')}" not in listing] == []


def test_many_files_give_a_line_each_and_carry_on():
    run = fit("slip.csv xor.csv --method hard-svm tw*.csv")
    rows = [(row["file"], row["status"]) for row in map(json.loads, run.out.splitlines())]
    assert rows == [("slip.csv", "error"), ("xor.csv", "not-separable"), ("two.csv", "optimal")]
    assert run.status == 2
    assert "slip.csv: Line 3" in run.err
    assert fit("xor.csv two.csv --method hard-svm").status == 1


def test_many_files_as_a_table():
    header, bad, good = marginlab("fit", "slip.csv", "two.csv").out.splitlines()
    assert bad.split() == ["slip.csv", "error"]
    assert good[header.index("objective") :].startswith("0.5 ")
    assert good.endswith("1 (compression, illustrative, vacuous)")


def test_options_override_a_scene():
    marginlab("convert", "two.csv", "a.mlab", "--C", "0.25", "--no-offset", "--delta", "0.2")
    assert fit("a.mlab") == fit("two.csv --C 0.25 --no-offset --delta 0.2")
    assert fit("a.mlab --offset --delta 0.05") == fit("two.csv --C 0.25")
    assert fit("a.mlab --positive 1").status == 2


@pytest.mark.parametrize(
    ("change", "stands"),
    [("", True), ("--C 100", True), ("--C 1.2345", False), ("--kernel poly", False)],
)
def test_changing_a_sampled_scene_is_paid_for_or_ends_its_guarantee(change, stands):
    marginlab("sample", "moons", "-o", "a.mlab", "--kernel", "rbf", "--C", "10")
    result = fit(f"a.mlab {change}").json
    assert result["guarantee"] is stands
    assert ("is paid for" in result["guarantee_reason"]) is (change == "--C 100")
