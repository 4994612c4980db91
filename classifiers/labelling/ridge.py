"""Correct earlier weights by ridge regression, and score each example as if it were unseen.

The regression is solved between examples and not between features. One inverse then serves every
label and every left-out fold, so calibration needs no second training.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from classifiers.labelling.examples import Progress
from classifiers.labelling.features import Embedded, Features, Space, Weights, in_batches
from classifiers.labelling.folds import stratify
from classifiers.labelling.reading import Reading

PENALTY = 0.4
FOLDS = 10
# More examples are learned in parts whose weights are averaged, which keeps time linear.
MOST_AT_ONCE = 3000
# How many examples of a label it takes to weigh as much as what was assumed before seeing any.
ASSUMED_EXAMPLES = 5
# A feature that this share of the texts have is cheaper to multiply as a dense column.
COMMON = 0.04


@dataclass(frozen=True)
class Lesson:
    texts: Sequence[Embedded]
    truth: np.ndarray
    groups: np.ndarray


@dataclass(frozen=True)
class Prior:
    """Weights known beforehand, how far to trust each label's at first, and how far at most."""

    weights: Weights
    trust: np.ndarray
    most_trust: np.ndarray


@dataclass(frozen=True)
class Learned:
    weights: Weights
    held_out: np.ndarray
    trust: np.ndarray


def learn(lesson: Lesson, prior: Prior, space: Space, reach: int, progress: Progress) -> Learned:
    count = math.ceil(len(lesson.texts) / MOST_AT_ONCE)
    folds = stratify(lesson.truth, lesson.groups, count * FOLDS)
    parts = [np.flatnonzero(folds % count == part) for part in range(count)]
    total, trust = prior.weights * 0, np.zeros_like(prior.trust)
    own, unseen = np.zeros_like(lesson.truth), np.zeros_like(lesson.truth)
    # A part speaks for a label as far as it has examples of it.
    known = np.stack([np.isfinite(lesson.truth[rows]).sum(axis=0) + 1e-3 for rows in parts])
    shares = known / known.sum(axis=0)
    for number, (rows, share) in enumerate(zip(parts, shares, strict=True)):
        if not len(rows):
            continue
        texts = [lesson.texts[row] for row in rows.tolist()]
        regression = _Regression(
            space.of_wholes(in_batches(texts)), lesson.truth[rows], folds[rows], prior
        )
        weights = regression.weights()
        total, trust = total + weights * share, trust + regression.trust * share
        for done, fold in enumerate(np.unique(folds[rows]), 1):
            left_out = np.flatnonzero(folds == fold)
            fold_texts = [lesson.texts[row] for row in left_out.tolist()]
            unseen[left_out] = share * _score(fold_texts, regression.weights(fold), space, reach)
            if count > 1:
                own[left_out] = share * _score(fold_texts, weights, space, reach)
            progress("training", number * FOLDS + done, count * FOLDS)
    if count > 1:
        # The other parts never saw these examples, so only their own part's score is replaced.
        unseen += _score(lesson.texts, total, space, reach) - own
    return Learned(total, unseen, trust)


def _score(texts: Sequence[Embedded], weights: Weights, space: Space, reach: int) -> np.ndarray:
    return np.concatenate(
        [Reading(batch, space, reach).score(weights)[0] for batch in in_batches(texts)]
    )


class _Regression:
    def __init__(self, features: Features, truth: np.ndarray, folds: np.ndarray, prior: Prior):
        self._features = features
        self.trust = prior.trust.copy()
        bias = np.zeros_like(prior.weights.bias)
        # How much of each example goes into each label's weights: with all folds, and without each.
        self._amounts = {fold: np.zeros_like(truth) for fold in [None, *np.unique(folds)]}
        likeness, expected = likeness_of(features), features @ prior.weights
        for rows, labels in _alike_in_what_is_known(truth):
            cells = np.ix_(rows, labels)
            solver = _Solver(likeness[np.ix_(rows, rows)], folds[rows])
            self.trust[labels] = _trust(
                solver, truth[cells], expected[cells], prior.trust[labels], prior.most_trust[labels]
            )
            unexplained = truth[cells] - self.trust[labels] * expected[cells]
            bias[labels] = unexplained.sum(axis=0) / (len(rows) + ASSUMED_EXAMPLES)
            amounts = solver.solve(unexplained - bias[labels])
            for fold, table in self._amounts.items():
                table[cells] = solver.without(fold, amounts)
        trusted = prior.weights * self.trust
        self._start = Weights(trusted.meaning, trusted.wording, trusted.bias + bias)

    def weights(self, without: int | None = None) -> Weights:
        return self._start + self._features.combine(self._amounts[without])


class _Solver:
    def __init__(self, likeness: np.ndarray, folds: np.ndarray) -> None:
        from scipy.linalg import inv  # Slow to import, and scoring has no need of it.

        penalised = likeness + PENALTY * np.eye(len(folds), dtype=np.float32)
        self._inverse = inv(penalised, assume_a="pos")
        self._folds = {fold: np.flatnonzero(folds == fold) for fold in np.unique(folds)}

    def solve(self, targets: np.ndarray) -> np.ndarray:
        return self._inverse @ targets

    def without(self, fold: int | None, amounts: np.ndarray) -> np.ndarray:
        """The solution, had a fold's examples not been there."""
        if fold not in self._folds:
            return amounts
        rows = self._folds[fold]
        return amounts - self._inverse[:, rows] @ self._errors(rows, amounts)

    def held_out_errors(self, targets: np.ndarray) -> np.ndarray:
        amounts, errors = self.solve(targets - targets.mean(axis=0)), np.empty_like(targets)
        for rows in self._folds.values():
            errors[rows] = self._errors(rows, amounts)
        return errors

    def _errors(self, rows: np.ndarray, amounts: np.ndarray) -> np.ndarray:
        return np.linalg.solve(self._inverse[np.ix_(rows, rows)], amounts[rows])


def _trust(
    solver: _Solver, truth: np.ndarray, expected: np.ndarray, assumed: np.ndarray, most: np.ndarray
) -> np.ndarray:
    """The weight of the prior that best predicts held-out examples: none, if they contradict it."""
    wanted, offered = solver.held_out_errors(truth), solver.held_out_errors(expected)
    best = (wanted * offered).sum(axis=0) / np.maximum((offered**2).sum(axis=0), 1e-9)
    evidence = np.minimum(truth.sum(axis=0), (1 - truth).sum(axis=0))
    blend = (best * evidence + assumed * ASSUMED_EXAMPLES) / (evidence + ASSUMED_EXAMPLES)
    return np.clip(blend, 0, most)


def likeness_of(features: Features) -> np.ndarray:
    wording = features.wording.tocsc()
    common = np.diff(wording.indptr) > COMMON * wording.shape[0]
    dense, rare = np.hstack([features.meaning, wording[:, common].toarray()]), wording[:, ~common]
    return dense @ dense.T + (rare @ rare.T).toarray()


def _alike_in_what_is_known(truth: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The rows and the labels of each set of labels that the same rows speak of."""
    labels_by_rows = defaultdict(list)
    for label, known in enumerate(np.isfinite(truth).T):
        if known.any():
            labels_by_rows[known.tobytes()].append(label)
    for labels in labels_by_rows.values():
        yield np.flatnonzero(np.isfinite(truth[:, labels[0]])), np.array(labels)
