"""How a model learns the reasons for urgency from a starter set, and when it raises the alarm."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from classifiers.labelling.examples import URGENCY, Example, Schema
from classifiers.labelling.passages import split_passages

# Learned beside the reasons, since what tells a plea from a denial or a memory is common to all.
ANY_REASON = "_any"
# Its say against theirs, by the number of passages. In a long text something always resembles it.
ANY_SHARE = {3: 0.5, 7: 0.0}
# The chance that raises the alarm, by the number of passages. The bar starts low, since a miss
# costs most, and rises, since every passage is another chance of a false alarm.
URGENT = {7: 0.35, 16: 0.5}
# Without full stops a text has fewer passages and as many chances, so its length counts too.
USUAL_SENTENCE = 70


def with_urgency(starter: Sequence[Example]) -> tuple[list[Example], Schema]:
    """The starter set as it is taught, and the columns for urgency that it teaches."""
    taught = [
        replace(each, labels={**each.labels, URGENCY: [*reasons, ANY_REASON]})
        if (reasons := each.labels.get(URGENCY))
        else each
        for each in starter
    ]
    columns = sorted({reason for each in taught for reason in each.labels.get(URGENCY, ())})
    return taught, {URGENCY: dict.fromkeys(columns, "")}


def reasons_heard(text: str, chances: Mapping[str, float]) -> list[str]:
    """From the probabilities of those columns, the reasons that the text gives."""
    reasons = {key: chance for key, chance in chances.items() if key != ANY_REASON}
    length = max(len(split_passages(text)), len(text) / USUAL_SENTENCE)
    share, bar = (np.interp(length, list(by), list(by.values())) for by in (ANY_SHARE, URGENT))
    if share * chances.get(ANY_REASON, 0) + (1 - share) * sum(reasons.values()) < bar:
        return []
    return [key for key, chance in reasons.items() if chance >= min(0.5, max(reasons.values()))]
