"""A table's rows as submissions, each with the digest that tells it from every other row."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.exceptions import ValidationError

from hotline import tables
from hotline.reports.choices import Channel
from hotline.reports.models import Original
from hotline.reports.submission import Submission
from hotline.tables import Rejected, ReportRow, ReportTable
from hotline.taxonomy.tree import Taxonomy
from hotline.taxonomy.versions import current_taxonomy
from hotline.vault.digests import digest


@dataclass(frozen=True, repr=False)
class Accepted:
    row: ReportRow
    submission: Submission
    digest: str


def label_columns(taxonomy: Taxonomy) -> list[tables.Dimension]:
    """Each dimension, with the names by which a table may call it and its labels."""
    headers = settings.PACK.read("taxonomy").get("headers", {})
    return [
        tables.Dimension(
            dimension.key,
            [*dimension.name.values(), *headers.get(dimension.key, [])],
            {label.key: list(label.name.values()) for label in dimension.in_use},
        )
        for dimension in taxonomy.in_use
    ]


def open_reports(source: tables.Source) -> AbstractContextManager[ReportTable]:
    """Open a table in this hotline's terms: its labels, time zone and order of day and month."""
    pack, dimensions = settings.PACK, label_columns(current_taxonomy())
    return tables.open_reports(
        source, dimensions=dimensions, zone=ZoneInfo(pack.time_zone), day_first=pack.day_first
    )


def read_rows(table: Iterable[ReportRow | Rejected]) -> Iterator[Accepted | Rejected]:
    copies: Counter[str] = Counter()
    for row in table:
        if isinstance(row, Rejected):
            yield row
            continue
        original = Original(row.tidy_text)
        submission = Submission(original, Channel.IMPORT, received_at=row.received_at)
        try:
            submission.validate(needs_text=True)
        except ValidationError as error:
            yield Rejected(row.number, " ".join(error.messages), row.sheet)
            continue
        # An id alone will not do: many sheets count from 1. Saving again can drop the seconds.
        minute = int(row.received_at.timestamp() // 60) if row.received_at else None
        identity = digest("imported-row", row.id, minute, " ".join(original.text.split()))
        if row.id is None:
            # Two people may well write the same few words.
            copies[identity] += 1
            identity = digest("imported-row", identity, copies[identity])
        yield Accepted(row, submission, identity)
