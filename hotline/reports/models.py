from dataclasses import dataclass, field
from datetime import timedelta

from django.db import models
from django.utils import timezone

from hotline import codes
from hotline.accounts.models import User
from hotline.accounts.roles import Actor
from hotline.jobs.models import Job, Rank
from hotline.reports.choices import (
    Channel,
    CloseReason,
    Priority,
    Processing,
    ReporterRole,
    Status,
    Tray,
)
from hotline.vault.files import StoredFile
from hotline.vault.models import Key

QUEUE_ORDER = ("tray", "priority", "due_at", "id")
FILTERED_BY = ("priority", "channel", "age_band", "region")
# Work on a case this soon after a person touched it goes ahead of an import's backlog.
FRESH_FOR = timedelta(hours=1)


def new_case_number() -> str:
    return codes.random_code(10, group=5)


class CaseQuerySet(models.QuerySet["Case"]):
    def visible_to(self, actor: Actor) -> "CaseQuerySet":
        """Every staff read starts here, so a case that is barred to someone does not exist."""
        return self.exclude(barred=actor) if isinstance(actor, User) else self.all()

    def waiting(self) -> "CaseQuerySet":
        return self.filter(tray__lte=Tray.NUISANCE)

    def with_status(self, status: str) -> "CaseQuerySet":
        """By way of the tray, which is indexed."""
        if status in (Status.OPEN, Status.CLAIMED):
            return self.waiting().filter(status=status)
        return self.filter(tray=Tray[Status(status).name])

    def without_files(self) -> "CaseQuerySet":
        return self.filter(~models.Exists(Attachment.objects.filter(case=models.OuterRef("pk"))))

    def most_pressing_first(self) -> "CaseQuerySet":
        return self.order_by(*QUEUE_ORDER)

    def for_lists(self) -> "CaseQuerySet":
        """All that a row of a list shows, in one query."""
        files = Attachment.objects.filter(case=models.OuterRef("pk"))
        cases = self.with_processing().annotate(
            has_files=models.Exists(files),
            has_unchecked_files=models.Exists(files.exclude(error="")),
        )
        return cases.select_related("owner", "suggestion").defer("sealed_scrubbing")

    def with_processing(self) -> "CaseQuerySet":
        steps = Job.objects.filter(case=models.OuterRef("pk"))
        return self.annotate(
            processing=models.Case(
                models.When(
                    models.Exists(steps.filter(failed=False)), models.Value(Processing.PENDING)
                ),
                models.When(models.Exists(steps), models.Value(Processing.FAILED)),
                default=models.Value(Processing.DONE),
            )
        )


class Case(models.Model):
    id = models.CharField(primary_key=True, max_length=11, default=new_case_number)
    # Gone once the case is erased, and with it everything that it sealed.
    key = models.OneToOneField(Key, models.SET_NULL, null=True, related_name="+")
    receipt_digest = models.CharField(max_length=64, null=True, unique=True)
    # Counts the changes that make an open page outdated.
    revision = models.PositiveIntegerField(default=1)

    status = models.CharField(max_length=12, choices=Status, default=Status.OPEN)
    nuisance = models.BooleanField(default=False)
    tray = models.GeneratedField(
        expression=models.Case(
            models.When(status=Status.DECIDED, then=Tray.DECIDED.value),
            models.When(status=Status.FORWARDED, then=Tray.FORWARDED.value),
            models.When(status=Status.CLOSED, then=Tray.CLOSED.value),
            models.When(nuisance=True, then=Tray.NUISANCE.value),
            default=Tray.QUEUE.value,
        ),
        output_field=models.SmallIntegerField(),
        db_persist=True,
    )
    priority = models.SmallIntegerField(choices=Priority, default=Priority.NORMAL)
    priority_reasons = models.JSONField(default=list)
    owner = models.ForeignKey(User, models.PROTECT, null=True, related_name="cases")
    claimed_until = models.DateTimeField(null=True, db_index=True)
    barred = models.ManyToManyField(User, related_name="+")
    on_hold = models.BooleanField(default=False)
    merged_into = models.ForeignKey("self", models.SET_NULL, null=True, related_name="merged")

    channel = models.CharField(max_length=12, choices=Channel)
    reporter_role = models.CharField(max_length=12, choices=ReporterRole, blank=True)
    age_band = models.CharField(max_length=32, blank=True)
    region = models.CharField(max_length=64, blank=True)
    platform = models.CharField(max_length=64, blank=True)

    received_at = models.DateTimeField(db_index=True)
    due_at = models.DateTimeField()
    first_seen_at = models.DateTimeField(null=True)
    decided_at = models.DateTimeField(null=True)
    forwarded_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)
    close_reason = models.CharField(max_length=16, choices=CloseReason, blank=True)
    erased_at = models.DateTimeField(null=True)

    # The labels that prevail among its labellings, and the suggestion that analysts are shown.
    labels = models.JSONField(default=dict)
    suggestion = models.ForeignKey("Suggestion", models.SET_NULL, null=True, related_name="+")
    # Which real value each placeholder stands for, and people's corrections to the scrubbing.
    sealed_scrubbing = models.BinaryField(default=b"")

    objects = CaseQuerySet.as_manager()

    # What past returns count.
    KEPT_AFTER_ERASURE = (
        *("revision", "status", "nuisance", "priority", "owner", "merged_into"),
        *("channel", "reporter_role", "age_band", "region", "platform", "labels", "close_reason"),
        *("received_at", "due_at", "first_seen_at", "decided_at", "forwarded_at", "closed_at"),
    )

    class Meta:
        indexes = [
            models.Index(fields=QUEUE_ORDER, name="case_queue"),
            # With the facts in it, a rare combination of them is found without reading every row.
            models.Index(fields=["tray", "received_at", "id", *FILTERED_BY], name="case_archive"),
        ]

    def __str__(self) -> str:
        return self.pk

    def get_absolute_url(self) -> str:
        return f"/cases/{self.pk}/"

    @property
    def vault(self) -> Key:
        """The key, for code that has no business with an erased case."""
        if self.key is None:
            raise Key.DoesNotExist
        return self.key

    @property
    def is_urgent(self) -> bool:
        return self.priority == Priority.URGENT

    @property
    def is_flagged(self) -> bool:
        """Whether anything has ever raised its priority. Such a case is never swept aside."""
        return bool(self.priority_reasons)

    @property
    def is_waiting(self) -> bool:
        return self.status in (Status.OPEN, Status.CLAIMED)

    @property
    def is_history(self) -> bool:
        return self.close_reason == CloseReason.HISTORY

    @property
    def priority_key(self) -> str:
        return Priority(self.priority).key

    @property
    def rank(self) -> Rank:
        """How soon machine work on this case runs."""
        touched = self.first_seen_at and timezone.now() - self.first_seen_at < FRESH_FOR
        if self.channel == Channel.IMPORT and not touched:
            return Rank.URGENT_BACKLOG if self.is_urgent else Rank.BACKLOG
        return Rank.URGENT if self.is_urgent else Rank.FRESH


@dataclass(frozen=True, repr=False)
class Original:
    """A report as it was sent. `names` were given in form fields, and are scrubbed everywhere."""

    text: str
    reporter_name: str = ""
    contact: str = ""
    names: list[str] = field(default_factory=list)


class Report(models.Model):
    class Kind(models.TextChoices):
        FIRST = "first"
        FOLLOW_UP = "follow_up"
        REPLY = "reply"

    case = models.ForeignKey(Case, models.CASCADE, related_name="reports")
    kind = models.CharField(max_length=12, choices=Kind)
    channel = models.CharField(max_length=12, choices=Channel)
    received_at = models.DateTimeField(db_index=True)
    # Tells a repeat of the same submission, without holding anything of it.
    repeat_digest = models.CharField(max_length=64, null=True, unique=True)
    sealed_original = models.BinaryField()
    # Scrubbed. Null until scrubbing has succeeded.
    text = models.TextField(null=True)
    scrubber_version = models.PositiveSmallIntegerField(default=0)

    KEPT_AFTER_ERASURE = ("case", "kind", "channel", "received_at")

    class Meta:
        ordering = ["id"]

    def original(self) -> Original:
        return Original(**self.case.vault.unseal("report", self.sealed_original))


class Attachment(models.Model):
    case = models.ForeignKey(Case, models.CASCADE, related_name="attachments")
    report = models.ForeignKey(Report, models.CASCADE, related_name="attachments")
    # Empty once the bytes are destroyed.
    stored_as = models.CharField(max_length=32, blank=True)
    sealed_secret = models.BinaryField()
    sealed_name = models.BinaryField()
    size = models.BigIntegerField()
    # Taken as the file arrived.
    sha256 = models.CharField(max_length=64, db_index=True)

    fingerprinted_at = models.DateTimeField(null=True)
    media_type = models.CharField(max_length=100, blank=True)
    md5 = models.CharField(max_length=32, blank=True)
    sha1 = models.CharField(max_length=40, blank=True)
    phash = models.CharField(max_length=16, blank=True)
    pdq = models.CharField(max_length=64, blank=True)
    pdq_quality = models.PositiveSmallIntegerField(null=True)
    anomalies = models.JSONField(default=list)
    error = models.CharField(max_length=200, blank=True)

    # Text read from the file: as found, and scrubbed (null until then).
    sealed_text = models.BinaryField(default=b"")
    text = models.TextField(null=True)

    class Meta:
        ordering = ["id"]

    def original_name(self) -> str:
        return self.case.vault.unseal("file-name", self.sealed_name)

    def original_text(self) -> str:
        return self.case.vault.unseal("file-text", self.sealed_text) if self.sealed_text else ""

    def file(self) -> StoredFile:
        return StoredFile(self.stored_as, self.case.vault.unseal_bytes("file", self.sealed_secret))


class Suggestion(models.Model):
    """One model version's view of a case."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="suggestions")
    model_version = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    scores = models.JSONField()
    suggested = models.JSONField()
    # [start, end] offsets into the text that was scored, which `text_digest` identifies.
    key_sentences = models.JSONField(default=list)
    text_digest = models.CharField(max_length=64)
    unsure = models.BooleanField(default=False)
    unfamiliar = models.BooleanField(default=False)
    rests_on_starter = models.BooleanField(default=False)


class Labelling(models.Model):
    """One person's labels for a case. It is never overwritten."""

    class Source(models.TextChoices):
        IMPORT = "import"
        ANALYST = "analyst"
        EXPERT = "expert"

    case = models.ForeignKey(Case, models.CASCADE, related_name="labellings")
    source = models.CharField(max_length=12, choices=Source)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    labels = models.JSONField()
    taxonomy_version = models.PositiveIntegerField()
    # What the person was shown, if anything.
    suggestion = models.ForeignKey(Suggestion, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]


class Note(models.Model):
    """Internal, and sealed, since staff write names in notes."""

    class Kind(models.TextChoices):
        NOTE = "note"
        REVEAL_REASON = "reveal_reason"

    case = models.ForeignKey(Case, models.CASCADE, related_name="notes")
    kind = models.CharField(max_length=16, choices=Kind, default=Kind.NOTE)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    sealed_text = models.BinaryField()

    class Meta:
        ordering = ["id"]

    def text(self) -> str:
        return self.case.vault.unseal("note", self.sealed_text)
