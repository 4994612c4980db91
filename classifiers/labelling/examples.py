"""What a model learns from."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from classifiers.errors import ClassifierError
from classifiers.labelling.passages import split_passages

Schema = Mapping[str, Mapping[str, str]]
"""Each dimension's labels, with their descriptions."""

Column = tuple[str, str]
"""A dimension and one of its labels."""

Progress = Callable[[str, int, int], None]
"""Told the stage of the work, how many of its steps are done, and how many there are."""

MOST_LABELS = 300
# Under this name a starter set can teach reasons for urgency, which are not labels.
URGENCY = "_urgency"


@dataclass(frozen=True)
class Example:
    """A labelled text. A dimension that `labels` leaves out teaches nothing."""

    text: str = field(repr=False)
    labels: Mapping[str, Collection[str]]
    # Examples of one group, such as related cases, stay on one side of every split.
    group: str | None = field(default=None, repr=False)
    fold: int | None = None
    # What `Encoder.embed` gave for this text, if the caller kept it.
    embedding: bytes | None = field(default=None, repr=False)
    # Labels that did not exist when this was labelled, so that their absence means nothing.
    unjudged: Mapping[str, Collection[str]] = field(default_factory=dict)


def ignore_progress(stage: str, done: int, total: int) -> None:
    pass


def starter_examples(starter: Mapping[str, Any]) -> list[Example]:
    """The examples in a country pack's parsed `starter.toml`: reports, and single sentences.

    Texts are scored by sentence too, and no sentence has a label that its whole report lacks.
    """
    reports, sentences = [], []
    for reason, texts in starter.get("urgency", {}).items():
        reasons = [] if reason == "none" else [reason]
        sentences += [Example(text, {URGENCY: reasons}, group=text) for text in texts]
    for report in starter["reports"]:
        text, labels = report["text"], {key: report[key] for key in report if key != "text"}
        reports.append(Example(text, labels, group=text))
        spans, absent = split_passages(text), {key: () for key in labels if not labels[key]}
        if absent and len(spans) > 1:
            sentences += [Example(text[start:end], absent, group=text) for start, end in spans]
    nothing = {key: () for report in reports for key in report.labels}
    background = starter.get("background", {}).get("sentences", [])
    return [*reports, *sentences, *(Example(text, nothing, group=text) for text in background)]


def columns_of(schema: Schema) -> list[Column]:
    return [(dimension, label) for dimension, labels in schema.items() for label in labels]


def check_labels(examples: Sequence[Example], schema: Schema) -> None:
    count = len(columns_of(schema))
    if not count:
        raise ClassifierError("There are no labels to learn.")
    if count > MOST_LABELS:
        raise ClassifierError(f"There are {count} labels, and a model takes {MOST_LABELS} at most.")
    for example in examples:
        for dimension, labels in example.labels.items():
            if dimension not in schema:
                raise ClassifierError(f"Unknown dimension {dimension!r}.")
            if unknown := sorted(set(labels) - set(schema[dimension])):
                raise ClassifierError(f"Unknown label {unknown[0]!r} in dimension {dimension!r}.")


def truth_table(examples: Sequence[Example], columns: Sequence[Column]) -> np.ndarray:
    """A row for each example: 1 where a label applies, 0 where not, and NaN where nobody said."""
    truth = np.full((len(examples), len(columns)), np.nan, dtype=np.float32)
    for row, example in enumerate(examples):
        for number, (dimension, label) in enumerate(columns):
            if dimension in example.labels and label not in example.unjudged.get(dimension, ()):
                truth[row, number] = label in example.labels[dimension]
    return truth
