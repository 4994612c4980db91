"""What a model reads: today's labels, the starter set, and the cases' texts."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from django.conf import settings
from django.db import transaction
from django.db.models import Prefetch, QuerySet

from classifiers.labelling import Encoder, Example, starter_examples
from classifiers.labelling.examples import URGENCY
from classifiers.labelling.hub import cache_folder
from hotline.learning.demo_stories import past_stories
from hotline.learning.models import Embedding
from hotline.reports.models import Attachment, Case, Labelling, Report
from hotline.reports.texts import whole_text
from hotline.taxonomy.tree import Taxonomy
from hotline.vault.disk import write_durably

# Reading more would keep the text queue from the next report.
LONGEST_TEXT = 100_000
CASES_AT_ONCE = 200


def schema_of(taxonomy: Taxonomy) -> dict[str, dict[str, str]]:
    def in_reports_language(wording: Mapping[str, str]) -> str:
        return wording.get(settings.PACK.language) or next(filter(None, wording.values()), "")

    return {
        dimension.key: {
            label.key: in_reports_language(label.description) for label in dimension.in_use
        }
        for dimension in taxonomy.in_use
    }


def starter_set(taxonomy: Taxonomy, encoder: Encoder) -> list[Example]:
    """The pack's invented reports. Their embeddings are kept beside the encoder."""
    examples = starter_examples(settings.PACK.read("starter"))
    path = cache_folder() / ".amparo" / f"{encoder.revision}-starter-{settings.PACK.country}"
    kept = [bytes.fromhex(line) for line in path.read_text().split()] if path.exists() else []
    embeddings = encoder.embed_and_remember(
        [example.text for example in examples], kept if len(kept) == len(examples) else None
    )
    if embeddings != kept:
        with suppress(OSError):  # The cache may be read-only.
            write_durably(path, "\n".join(each.hex() for each in embeddings).encode())
    # Or the first model would be tested on what it was taught, and no other could match it.
    withheld = {story["text"] for story in past_stories()} if settings.DEMO else set()
    return [
        replace(
            example,
            labels=taxonomy.updated(example.labels)
            | {key: list(found) for key, found in example.labels.items() if key == URGENCY},
            embedding=embedding,
        )
        for example, embedding in zip(examples, embeddings, strict=True)
        if example.group not in withheld
    ]


def embedded(cases: Sequence[Case], texts: Sequence[str], encoder: Encoder) -> list[bytes]:
    """Each case's embedding. One that is missing or outdated is made, and kept."""
    sealed = dict(Embedding.objects.filter(case__in=cases).values_list("case", "sealed"))
    kept = [
        case.vault.unseal_bytes("embedding", sealed[case.pk]) if case.pk in sealed else None
        for case in cases
    ]
    embeddings = encoder.embed(texts, kept)
    new = {
        case.pk: Embedding(case=case, sealed=case.vault.seal_bytes("embedding", embedding))
        for case, old, embedding in zip(cases, kept, embeddings, strict=True)
        if old != embedding
    }
    if new:
        with transaction.atomic():
            alive = Case.objects.select_for_update().filter(pk__in=new, erased_at=None)
            Embedding.objects.bulk_create(
                [new[number] for number in alive.values_list("pk", flat=True)],
                update_conflicts=True,
                update_fields=["sealed"],
                unique_fields=["case"],
            )
    return embeddings


def read(cases: QuerySet[Case], encoder: Encoder) -> Iterator[tuple[Case, str, bytes]]:
    """Each case, the oldest first, with the text that models read and its embedding."""
    cases = cases.order_by("received_at", "pk")
    numbers = iter(list(cases.values_list("pk", flat=True)))
    whole = (
        Case.objects.filter(erased_at=None)
        .select_related("key")
        .prefetch_related(
            Prefetch("reports", Report.objects.only("case", "text")),
            Prefetch("attachments", Attachment.objects.only("case", "text")),
            Prefetch("labellings", Labelling.objects.filter(withdrawn_at=None)),
        )
    )
    while chosen := list(islice(numbers, CASES_AT_ONCE)):
        batch = list(whole.filter(pk__in=chosen).order_by("received_at", "pk"))
        texts = [whole_text(case)[:LONGEST_TEXT] for case in batch]
        yield from zip(batch, texts, embedded(batch, texts, encoder), strict=True)
