"""Suggest a report's labels: train a model, use it, store it and measure it."""

from classifiers.labelling.encoder import Encoder
from classifiers.labelling.evaluation import Evaluation, evaluate
from classifiers.labelling.examples import Example, Progress, Schema, starter_examples
from classifiers.labelling.hub import DEFAULT_ENCODER, EncoderMissing
from classifiers.labelling.metrics import average_precision, measure
from classifiers.labelling.model import Model, Prediction
from classifiers.labelling.paper.recipe import PaperSettings
from classifiers.labelling.storage import MODEL_FILES, check_destination, holds_model, load, save
from classifiers.labelling.training import fit

__all__ = [
    "DEFAULT_ENCODER",
    "MODEL_FILES",
    "Encoder",
    "EncoderMissing",
    "Evaluation",
    "Example",
    "Model",
    "PaperSettings",
    "Prediction",
    "Progress",
    "Schema",
    "average_precision",
    "check_destination",
    "evaluate",
    "fit",
    "holds_model",
    "load",
    "measure",
    "save",
    "starter_examples",
]
