"""People's decisions, as examples to train on and to test with."""

from functools import cache

from scipy.cluster.hierarchy import DisjointSet

from classifiers.labelling import Encoder, Example, Progress
from hotline.learning.models import labelled_cases
from hotline.learning.teaching import read, schema_of
from hotline.links.related import linked_pairs
from hotline.reports.models import Case
from hotline.taxonomy.tree import Taxonomy
from hotline.taxonomy.versions import first_taxonomy, taxonomy_at


def decisions(taxonomy: Taxonomy, encoder: Encoder, progress: Progress) -> dict[str, Example]:
    """By case number, every case that a person has labelled. A suggestion is no label."""
    schema, labels_at = schema_of(taxonomy), cache(lambda number: _known_at(number, taxonomy))
    examples, total, groups = {}, labelled_cases().count(), _groups()
    for done, (case, text, embedding) in enumerate(read(labelled_cases(), encoder), start=1):
        labels = {key: each for key, each in taxonomy.updated(case.labels).items() if key in schema}
        if labels and text.strip():
            unjudged = {
                key: set(schema[key]) - set(labels_at(_labelled_at(case, key)).get(key, ()))
                for key in labels
            }
            examples[case.pk] = Example(
                text, labels, groups.get(case.pk), None, embedding, unjudged
            )
        progress("reading", done, total)
    return examples


def _groups() -> dict[str, str]:
    """One name for all the cases that are linked to each other, directly or through others."""
    linked = DisjointSet()
    for pair in linked_pairs(labelled_cases()):
        for number in pair:
            linked.add(number)
        linked.merge(*pair)
    return {number: linked[number] for number in linked}


def _labelled_at(case: Case, dimension: str) -> int:
    """The taxonomy that was offered to the last person who gave the case's present labels."""
    labellings = case.labellings.all()
    same = [one for one in labellings if one.labels.get(dimension) == case.labels[dimension]]
    # If none is the same, the case was labelled again while it was being read.
    return max((one.taxonomy_version for one in same), default=0) or first_taxonomy().version


def _known_at(version: int, today: Taxonomy) -> dict[str, list[str]]:
    then = taxonomy_at(version)
    return today.updated({one.key: [label.key for label in one.in_use] for one in then.in_use})
