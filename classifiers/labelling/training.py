"""Train a model, by the default method or by the paper's."""

from collections.abc import Sequence

import numpy as np

from classifiers.labelling.curriculum import train_linear
from classifiers.labelling.encoder import Encoder
from classifiers.labelling.examples import (
    URGENCY,
    Example,
    Progress,
    Schema,
    check_labels,
    ignore_progress,
)
from classifiers.labelling.model import Model
from classifiers.labelling.paper import import_scorer
from classifiers.labelling.paper.recipe import PaperSettings
from classifiers.labelling.pleas import with_urgency


def fit(
    examples: Sequence[Example],
    schema: Schema,
    *,
    encoder: Encoder | None = None,
    starter: Sequence[Example] = (),
    paper: PaperSettings | None = None,
    progress: Progress = ignore_progress,
) -> Model:
    """Train on any number of examples, or on none. The same input gives the same model.

    The starter set's labels that the schema lacks are ignored. With `paper`, the paper's method
    is used instead: it takes only urgency from a starter set, and downloads its BERT if need be.
    """
    check_labels(examples, schema)
    counts = {key: sum(key in example.labels for example in examples) for key in schema}
    starter, urgency = with_urgency(starter)
    encoder = encoder or Encoder()
    if paper:
        networks = import_scorer().PaperScorer.fit(examples, schema, paper, progress)
        beside = None
        if urgency[URGENCY]:
            beside, _ = train_linear([], starter, urgency, encoder, progress)
        return Model(schema, beside, networks, counts).with_schema(schema, encoder)
    linear, shares = train_linear(examples, starter, {**schema, **urgency}, encoder, progress)
    dimensions = np.array([dimension for dimension, _ in linear.columns])
    starter_share = {
        key: round(float(shares[dimensions == key].mean()), 3) for key in schema if schema[key]
    }
    return Model(schema, linear, examples=counts, starter_share=starter_share)
