"""A window's memory of the samples that it has shown, and its source of new seeds."""

import secrets
from collections.abc import Iterator
from dataclasses import replace

from marginlab.document import Document, Provenance
from marginlab.guarantee.record import (
    TUNED,
    merged,
    sample_identity,
    with_provenance,
)
from marginlab.guarantee.sampling import fixed_in_advance, resample

_SEEDS = range(10**7, 10**8)  # eight digits: too many to meet twice, and few enough to read out


def random_seeds() -> Iterator[int]:
    """Each is independent of the last, so that no window follows in another's steps."""
    while True:
        yield secrets.choice(_SEEDS)


class Seen:
    """Every sample that a window has shown. Undo, or an old seed, cannot make one new again."""

    def __init__(self, seeds: Iterator[int] | None = None) -> None:
        self.seeds = seeds or random_seeds()  # tests and screenshots give their own
        self._picked: set[int] = set()
        self._provenances: dict[str, Provenance] = {}

    def new_seed(self) -> int:
        """One that no sample of this window has had."""
        used = {provenance.spec.seed for provenance in self._provenances.values()}
        seed = next(seed for seed in self.seeds if seed not in used)
        self._picked.add(seed)
        return seed

    def recall(self, document: Document) -> Document:
        """The document with all that was ever chosen in sight of its sample."""
        if (provenance := document.provenance) is None:
            return document
        key = sample_identity(provenance)
        provenance = replace(provenance, random_seed=provenance.spec.seed in self._picked)
        document = with_provenance(
            document, merged(self._provenances.get(key, provenance), provenance)
        )
        assert document.provenance is not None
        self._provenances[key] = document.provenance
        return document

    def opened(self, document: Document) -> Document:
        """Like `recall`, for a stored scene: its record stands if it fixed the same settings."""
        if (provenance := document.provenance) is not None:
            known = self._provenances.get(sample_identity(provenance))
            if known and (known.model, known.bounds) == (provenance.model, provenance.bounds):
                del self._provenances[sample_identity(provenance)]
        return self.recall(document)

    def resample(self, document: Document) -> Document:
        """A sample that has not been shown, with the document's settings fixed in advance."""
        assert document.provenance is not None
        spec = replace(document.provenance.spec, seed=self.new_seed())
        return self.recall(fixed_in_advance(resample(document, spec.seed), spec))

    def after_edit(self, before: Document, after: Document) -> Document:
        """`after`, with a new seed if it is a new sample that has inherited a tuned scene's.

        Otherwise a change of size or of population would give everyone the same "fresh" sample.
        """
        old, new = before.provenance, after.provenance
        if old and new and old.spoiled == TUNED != new.spoiled and old.spec.seed == new.spec.seed:
            return after if sample_identity(old) == sample_identity(new) else self.resample(after)
        return after
