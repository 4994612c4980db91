from django.db import models
from django.utils import timezone

from hotline.accounts.models import User
from hotline.learning.choices import (
    Cause,
    Failure,
    Method,
    Origin,
    Reason,
    RunStatus,
    Stage,
    Verdict,
)
from hotline.reports.choices import CloseReason
from hotline.reports.models import Case, Labelling
from hotline.vault.digests import INSTALLATION_KEY
from hotline.vault.files import StoredFile
from hotline.vault.models import Key

REVIEW_ORDER = ("skips", "place", "id")
# With these the expert sees nobody's labels, nor the reasons that would hint at them.
BLIND = (Reason.SECOND_OPINION, Reason.BLIND)
HAS_BLIND_REASON = models.Q(reasons__contains=BLIND[0]) | models.Q(reasons__contains=BLIND[1])
TELLING = (Reason.DISAGREEMENT, Reason.SUSPECT, Reason.UNSURE)


def labelled_cases() -> models.QuerySet[Case]:
    standing = Labelling.objects.filter(withdrawn_at=None)
    return Case.objects.filter(erased_at=None, pk__in=standing.values("case"))


class ModelVersion(models.Model):
    """One training run, and the model that it made. Nothing here holds a report's words."""

    status = models.CharField(max_length=12, choices=RunStatus, default=RunStatus.TRAINING)
    active = models.BooleanField(default=False)
    origin = models.CharField(max_length=12, choices=Origin)
    method = models.CharField(max_length=12, choices=Method, default=Method.DEFAULT)
    options = models.JSONField(default=dict)
    started_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    stage = models.CharField(max_length=16, choices=Stage, blank=True)
    progress = models.FloatField(default=0)
    failure = models.CharField(max_length=16, choices=Failure, blank=True)
    failure_detail = models.TextField(blank=True)

    taxonomy_version = models.PositiveIntegerField(null=True)
    encoder = models.CharField(max_length=300, blank=True)
    # How many of the hotline's cases it learned from, and how many of those had each label.
    cases = models.PositiveIntegerField(default=0)
    counts = models.JSONField(default=dict)
    starter_share = models.JSONField(default=dict)
    # By dimension, from cross-validation. Empty where there were too few cases.
    metrics = models.JSONField(default=dict)
    comparison = models.JSONField(default=dict)

    # Empty until the model is made, and again once it is discarded.
    stored_as = models.CharField(max_length=32, blank=True)
    sealed_secret = models.BinaryField(default=b"")
    sha256 = models.CharField(max_length=64, blank=True)

    promoted_at = models.DateTimeField(null=True)
    promoted_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    # Only experts read it, since one might quote a case.
    promotion_reason = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["active"], condition=models.Q(active=True), name="one_active_model"
            )
        ]

    def get_absolute_url(self) -> str:
        return f"/models/{self.pk}/"

    @property
    def verdict(self) -> Verdict | None:
        return Verdict(self.comparison["verdict"]) if self.comparison else None

    @property
    def mean_ap(self) -> float | None:
        found = [each["mAP"] for each in self.metrics.values() if each["mAP"] is not None]
        return round(sum(found) / len(found), 4) if found else None

    @property
    def error(self) -> str | None:
        return f"{self.get_failure_display()} {self.failure_detail}".strip() or None

    @property
    def is_training(self) -> bool:
        return self.status == RunStatus.TRAINING

    @property
    def is_usable(self) -> bool:
        return self.status == RunStatus.READY and bool(self.stored_as)

    @property
    def needs_reason(self) -> bool:
        """Going back to a model that has served is never held up."""
        return self.verdict == Verdict.WORSE and self.promoted_at is None

    def erased_cases(self) -> int:
        """How many of the cases that it learned from are gone since."""
        return self.cases - self.lessons.count() if self.is_usable else 0

    def file(self) -> StoredFile:
        key = Key.objects.get(pk=INSTALLATION_KEY)
        return StoredFile(self.stored_as, key.unseal_bytes("model", self.sealed_secret))

    def hold(self, file: StoredFile, sha256: str) -> None:
        self.stored_as, self.sha256 = file.name, sha256
        self.sealed_secret = Key.objects.get(pk=INSTALLATION_KEY).seal_bytes("model", file.secret)


class Lesson(models.Model):
    """That a version was trained on a case, which therefore cannot test it."""

    version = models.ForeignKey(ModelVersion, models.CASCADE, related_name="lessons")
    case = models.ForeignKey(Case, models.CASCADE, related_name="lessons")
    # What cross-validation said of the case, as 32-bit floats in the sorted order of the labels.
    scores = models.BinaryField(default=b"")


class Embedding(models.Model):
    """The encoder's reading of a case. It can betray the text, so the case's key seals it."""

    case = models.OneToOneField(Case, models.CASCADE, primary_key=True, related_name="embedding")
    sealed = models.BinaryField()


class ReviewQuerySet(models.QuerySet["Review"]):
    def visible_to(self, user: User) -> "ReviewQuerySet":
        return self.filter(case__erased_at=None).exclude(case__barred=user)

    def open(self) -> "ReviewQuerySet":
        return self.filter(settled_at=None)

    def queue_of(self, user: User, reason: str | None = None) -> "ReviewQuerySet":
        """The most useful first. Doubt about a nuisance or a copy is not worth an expert's time."""
        idle = models.Q(case__close_reason__in=[CloseReason.NUISANCE, CloseReason.DUPLICATE])
        waiting = self.visible_to(user).open().exclude(idle & models.Q(reasons=Reason.UNSURE))
        if reason:
            waiting = waiting.filter(reasons__contains=reason)
        if reason in TELLING:
            waiting = waiting.exclude(HAS_BLIND_REASON)
        return waiting.order_by(*REVIEW_ORDER)


class Review(models.Model):
    """A case that an expert should look at, and what they found."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="reviews")
    # Joined by spaces, so that every database can search them.
    reasons = models.CharField(max_length=80)
    place = models.FloatField(default=0)
    skips = models.PositiveIntegerField(default=0)
    asked_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    settled_at = models.DateTimeField(null=True, db_index=True)
    labelling = models.ForeignKey(Labelling, models.CASCADE, null=True, related_name="+")
    cause = models.CharField(max_length=20, choices=Cause, blank=True)

    # A note for the researchers: as typed, as scrubbed, and when its author approved of that.
    sealed_note = models.BinaryField(default=b"")
    note = models.TextField(null=True)
    note_shared_at = models.DateTimeField(null=True, db_index=True)

    objects = ReviewQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["case"], condition=models.Q(settled_at=None), name="one_open_review"
            )
        ]
        indexes = [
            models.Index(
                fields=REVIEW_ORDER, condition=models.Q(settled_at=None), name="review_queue"
            )
        ]

    def get_absolute_url(self) -> str:
        return f"/reviews/{self.pk}/"

    @property
    def all_reasons(self) -> list[Reason]:
        return [reason for reason in Reason if reason in self.reasons.split()]

    @property
    def is_blind(self) -> bool:
        return any(reason in BLIND for reason in self.all_reasons)

    @property
    def hides_opinions(self) -> bool:
        return self.is_blind and self.settled_at is None

    @property
    def shown_reasons(self) -> list[Reason]:
        return [one for one in self.all_reasons if not (self.hides_opinions and one in TELLING)]


def has_active_version() -> bool:
    return ModelVersion.objects.filter(active=True).exists()
