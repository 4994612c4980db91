"""Tell when a text is unlike the training texts, and when it seems to be one of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from classifiers.labelling.embedding import MEAN_BANDS, unit
from classifiers.labelling.features import Embedded, Passages, Space, in_batches
from classifiers.labelling.passages import split_passages
from classifiers.labelling.wording import STEMS, WORDS, count_features

TOPICS = 24
SAMPLE = 1000
# Each of the two measures calls this share of ordinary texts unfamiliar.
FALSE_ALARMS = 0.015
# A training text has no new word or pair of words, or this share once it has been scrubbed.
NEW_IN_A_COPY = 0.08
# With fewer of the buckets left empty, what is new can no longer be told.
FEWEST_EMPTY = 0.05


@dataclass(frozen=True)
class Familiarity:
    # The main directions of the training texts' meaning: far too few to recover any one text.
    topics: np.ndarray
    least: np.ndarray

    @classmethod
    def fit(cls, texts: Sequence[Embedded], space: Space) -> "Familiarity":
        batches = list(in_batches(texts[:: len(texts) // SAMPLE + 1]))
        meanings = np.concatenate([_meanings(batch) for batch in batches])
        # Half of the texts give the directions, and the other half show what is ordinary.
        seen, unseen = meanings[1::2], meanings[::2]
        topics = np.linalg.eigh(seen.T @ seen)[1][:, ::-1][:, : min(TOPICS, len(seen) // 10)]
        if not topics.size:
            return cls(topics, np.zeros(2))
        # A training text's words count as known only if another text has them too.
        once = space.rarity.max() - np.log(2)
        known = np.concatenate([_known_share(batch, space, once) for batch in batches])
        measures = (np.linalg.norm(unseen @ topics, axis=1), known)
        return cls(topics, np.array([np.quantile(each, FALSE_ALARMS) for each in measures]))

    def is_unfamiliar(self, passages: Passages, space: Space) -> np.ndarray:
        on_topic = np.linalg.norm(_meanings(passages) @ self.topics, axis=1)
        known = _known_share(passages, space, space.rarity.max())
        return (on_topic < self.least[0]) | (known < self.least[1])


def seems_learned(text: str, space: Space) -> bool:
    """Whether the training texts had nearly all of this one's words and pairs of words."""
    empty = space.rarity[WORDS] == space.rarity.max()
    counts = count_features([text[start:end] for start, end in split_passages(text)])
    used = np.unique(counts[:, WORDS].indices)
    # Something new falls in an empty bucket only as often as buckets are empty.
    expected = NEW_IN_A_COPY * len(used) * empty.mean()
    return bool(empty.mean() >= FEWEST_EMPTY and empty[used].sum() <= expected)


def _meanings(passages: Passages) -> np.ndarray:
    return unit(passages.wholes() @ passages.vectors[:, len(MEAN_BANDS) - 1])


def _known_share(passages: Passages, space: Space, unknown_rarity: float) -> np.ndarray:
    stems = passages.wholes() @ passages.counts[:, STEMS]
    known = space.rarity[STEMS] < unknown_rarity - 1e-3
    return (stems @ known) / np.maximum(stems.sum(axis=1), 1)
