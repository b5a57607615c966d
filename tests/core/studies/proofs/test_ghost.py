import numpy as np
import pytest
from scipy.stats import ks_2samp

from marginlab.studies.proofs.ghost import GAP, GHOST, SWAPPED, twins
from support.scenes import sampled


@pytest.mark.parametrize(
    ("population", "name", "means", "error"),
    [
        ("overlapping-blobs", "lines", (0.147, 0.205, 0.208, 0.312, 0.424), 0.003),
        ("overlapping-blobs", "ball", (0.043, 0.062, 0.061, 0.121, 0.121), 0.002),
        ("line", "squared", (0.050, 0.073, 0.071, 0.149, 0.297), 0.005),
    ],
)
def test_the_chain_holds_for_the_means_and_not_in_each_trial(population, name, means, error):
    links = twins(sampled(population), name).links
    assert links.mean(axis=1) == pytest.approx(means, abs=3 * error)
    assert ks_2samp(links[GHOST].round(6), links[SWAPPED].round(6)).pvalue > 0.01
    assert (np.diff(links[SWAPPED:], axis=0) >= -1e-9).all()
    assert (links[GAP] > links[GHOST]).any()


def test_swapping_pairs_is_the_same_as_signing_their_differences():
    document = sampled("overlapping-blobs", 20)
    assert (twins(document, "ball").signs == 1).all()
    found = twins(document, "ball", flip=3)
    own, other = (each.signs[:, None] * each.values for each in (found.points, found.ghosts))
    assert set(found.signs) == {-1, 1}
    assert found.value == pytest.approx(np.linalg.norm(found.signs @ (other - own)) / 20)
    assert (found.ghost - found.sample).max() == pytest.approx(found.value, rel=1e-3)
