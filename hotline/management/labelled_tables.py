"""Read a table of labelled reports, and the labels' descriptions, for the `model` command."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import TypeVar
from unicodedata import normalize

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError

from classifiers.labelling import Example, Schema
from hotline.imports.reading import label_columns
from hotline.installation import prepare_home
from hotline.learning.teaching import schema_of
from hotline.tables import LABELS, Column, Dimension, Rejected, open_reports, open_table
from hotline.taxonomy.versions import current_taxonomy

LABEL_COLUMNS = [
    Column("label", ["etiqueta", "key", "clave"], ["name", "nombre"], required=True),
    Column("description", ["descripción", "definition", "definición"], required=True),
    Column("dimension", ["dimensión"]),
]
ROWS_NAMED = 10
# As alike as “subjet” and “subject”, but not “subject_notes”.
SAME_HEADER = 0.82

Descriptions = dict[str, dict[str, str]]
R = TypeVar("R")


@dataclass(frozen=True)
class LabelledTable:
    examples: list[Example]
    schema: Descriptions
    # Whether any dimension is the hotline's own, so that its starter set can help.
    is_hotlines: bool


def sound_rows(rows: Iterable[R | Rejected]) -> Iterator[R]:
    """A model of some of the rows would mislead, so one bad row stops the command."""
    for row in rows:
        if isinstance(row, Rejected):
            raise CommandError(str(row))
        yield row


def read_labelled(
    path: str, labels_path: str | None, *, folds: bool, tell: Callable[[str], None]
) -> LabelledTable:
    listed = _read_descriptions(labels_path) if labels_path else {}
    known, described = _hotline_labels(path)
    candidates = {key: Dimension(key) for key in listed if key} | known | {LABELS.key: LABELS}
    written = _written_labels(path, [replace(each, labels=None) for each in candidates.values()])
    _place_loose_labels(listed, written, described)

    dimensions, schema, is_hotlines = [], {}, False
    for key, spellings in written.items():
        dimension, own = candidates[key], listed.get(key, {})
        names = {**dict.fromkeys(own, ()), **(dimension.labels or {})}
        if dimension.labels and any(_can_read(dimension, each) for each in spellings):
            schema[key], is_hotlines = {**described[key], **own}, True
        else:
            schema[key] = own or dict.fromkeys(_usual_spellings(spellings), "")
            names = dict.fromkeys(schema[key], ())
        dimensions.append(replace(dimension, labels=names))

    with open_reports(path, dimensions=dimensions, folds=folds, keep_empty=True) as table:
        rows = list(sound_rows(table))
        if rows and (unused := [name for name in table.table.unread_columns if name != "fold"]):
            _refuse_misspelt(unused, [each for key, each in known.items() if key not in written])
            tell(f"Columns not used: {', '.join(unused)}.")
    examples = [
        Example(row.tidy_text, row.labels, fold=row.fold)
        for row in rows
        if row.labels and row.tidy_text
    ]
    if left_out := [str(row.number) for row in rows if not (row.labels and row.tidy_text)]:
        some = ", ".join(left_out[:ROWS_NAMED]) + "…" * (len(left_out) > ROWS_NAMED)
        tell(f"Rows left out for want of text or labels: {len(left_out)} (row {some}).")
    return LabelledTable(examples, schema, is_hotlines)


def _refuse_misspelt(unused: list[str], absent: list[Dimension]) -> None:
    """Or a slip in a header would leave a whole dimension out of the model."""
    names = [name.lower() for each in absent for name in (each.key, *each.names)]
    for header in unused:
        if meant := get_close_matches(header.lower(), names, cutoff=SAME_HEADER):
            raise CommandError(
                f"The column “{header}” looks like “{meant[0]}”. Correct it, or name it otherwise."
            )


def _read_descriptions(path: str) -> Descriptions:
    """By dimension, which is "" where the file does not say."""
    listed: Descriptions = {}
    with open_table(path, LABEL_COLUMNS) as table:
        for row in sound_rows(table):
            label = row.cells["label"].strip()
            labels = listed.setdefault(row.cells.get("dimension", "").strip(), {})
            if not label or label in labels:
                raise CommandError(f"Row {row.number} of {path}: the label is empty or repeated.")
            labels[label] = " ".join(row.cells["description"].replace("\0", "").split())
    if not listed:
        raise CommandError(f"{path} has no labels under its header.")
    return listed


def _hotline_labels(path: str) -> tuple[dict[str, Dimension], Schema]:
    with open_reports(path, dimensions=[LABELS], folds=True) as table:
        # A table with only its own labels has no need of a hotline.
        if table.dimensions and not table.table.unread_columns:
            return {}, {}
    prepare_home()
    taxonomy = current_taxonomy()
    known = {each.key: each for each in label_columns(taxonomy) if each.labels}
    return known, schema_of(taxonomy)


def _written_labels(path: str, candidates: list[Dimension]) -> dict[str, Counter[str]]:
    """How often each label is written, in each dimension that some row has labelled."""
    written: dict[str, Counter[str]] = {}
    with open_reports(path, dimensions=candidates, keep_empty=True) as table:
        if not table.dimensions:
            names = ", ".join(each.key for each in reversed(candidates))
            raise CommandError(f"A column of labels is missing. The table needs one of: {names}.")
        for row in sound_rows(table):
            for key, labels in row.labels.items():
                written.setdefault(key, Counter()).update(labels)
    return written


def _place_loose_labels(
    listed: Descriptions, written: dict[str, Counter[str]], described: Schema
) -> None:
    """Give a dimension to each described label that came without one."""
    for label, description in listed.pop("", {}).items():
        homes = [key for key in written if label in {*written[key], *described.get(key, ())}]
        if not homes and any(label in labels for labels in described.values()):
            continue
        if not homes and LABELS.key not in written and len(written) > 1:
            raise CommandError(
                f"No row has the label “{label}”. Name its dimension in a `dimension` column."
            )
        for key in homes or ([LABELS.key] if LABELS.key in written else written):
            listed.setdefault(key, {})[label] = description


def _can_read(dimension: Dimension, written: str) -> bool:
    try:
        return bool(dimension.read(written))
    except ValidationError:
        return False


def _usual_spellings(written: Counter[str]) -> list[str]:
    """One label for those that differ only in case, in Unicode form or by a full stop."""
    usual: dict[str, str] = {}
    for label, _ in written.most_common():
        usual.setdefault(normalize("NFKC", label).casefold().rstrip("."), label)
    return sorted(usual.values())
