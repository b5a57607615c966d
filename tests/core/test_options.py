import pytest

from marginlab import options


def test_class_weights_follow_the_order_of_the_classes():
    assert options.class_weights_from({"c": 3, "a": 0.5}, "abc") == (0.5, 1, 3)
    assert options.class_weights_from("balanced", "ab") == "balanced"
    assert (
        options.class_weights_from({"a": 1}, "ab") == options.class_weights_from(None, "ab") == ()
    )


@pytest.mark.parametrize(
    ("given", "cause"), [({"z": 2}, "'z'"), ({"a": 0}, "class_weight must"), ("even", "balanced")]
)
def test_bad_class_weights_are_refused(given, cause):
    with pytest.raises(ValueError, match=cause):
        options.class_weights_from(given, "ab")


def test_only_logistic_regression_has_a_softmax():
    assert options.model_from({"method": "logistic", "strategy": "softmax"}).strategy == "softmax"
    with pytest.raises(ValueError, match="one-vs-one or one-vs-rest"):
        options.model_from({"strategy": "softmax"})
