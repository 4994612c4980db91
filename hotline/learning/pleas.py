"""The sentences that make a report urgent."""

from itertools import pairwise

from classifiers.labelling import Prediction
from classifiers.labelling.passages import Span, split_passages
from hotline.reports.urgency import urgent_reasons


def find_pleas(text: str, prediction: Prediction) -> dict[str, Span]:
    """By reason, the first passage with the pack's phrases for it, or else the model's choice."""
    wanted, found = urgent_reasons(text), dict[str, Span]()
    passages = split_passages(text) if wanted else []
    # A rule's phrases can lie on both sides of a full stop.
    pairs = [(one[0], other[1]) for one, other in pairwise(passages)]
    for span in [*passages, *pairs]:
        for reason in urgent_reasons(text[slice(*span)]):
            if reason in wanted:
                found.setdefault(reason, span)
        if len(found) == len(wanted):
            break
    return {**prediction.pleas, **found}
