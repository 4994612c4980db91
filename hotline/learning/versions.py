"""What people do with the model: start a run, stop it, and choose which version serves."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from hotline.accounts.models import User
from hotline.accounts.roles import SYSTEM, Actor, Role, require
from hotline.audit import log
from hotline.errors import Conflict
from hotline.jobs.queueing import enqueue
from hotline.learning.choices import Failure, Method, Origin, RunStatus
from hotline.learning.events import Event
from hotline.learning.models import ModelVersion, has_active_version
from hotline.learning.options import check_options
from hotline.reports.models import Labelling
from hotline.vault.files import IncomingFile, delete_stored

MOST_WAITING = 5
# A large hotline retrains by itself when its labelled cases have changed by this share.
GROWTH = 0.1
AUTOMATIC_KEPT = 3
SHORTEST_REASON, LONGEST_REASON = 5, 1000


@transaction.atomic
def start_run(
    *, method: str = Method.DEFAULT, options: Mapping[str, Any] | None = None, by: User
) -> ModelVersion:
    require(by, Role.EXPERT, Role.RESEARCHER)
    check_options(method, options or {})
    version = ModelVersion(origin=Origin.ASKED, method=method, options=options or {}, started_by=by)
    return queue_run(version, by)


def queue_run(version: ModelVersion, by: Actor) -> ModelVersion:
    log.take_turn()
    if ModelVersion.objects.filter(status=RunStatus.TRAINING).count() >= MOST_WAITING:
        raise Conflict(
            _("%(count)d runs are waiting already. Let one finish, or cancel it.")
            % {"count": MOST_WAITING}
        )
    version.save()
    enqueue("learning.train", version.pk)
    log.record(Event.RUN_STARTED, by=by, version=version.pk, origin=version.origin)
    return version


@transaction.atomic
def cancel_run(version: ModelVersion, *, by: User) -> None:
    require(by, Role.EXPERT, Role.RESEARCHER)
    if not fail_run(version.pk, Failure.CANCELLED):
        raise Conflict(_("This run has already ended."))
    log.record(Event.RUN_CANCELLED, by=by, version=version.pk)


@transaction.atomic
def fail_run(number: int, failure: Failure, detail: str = "") -> bool:
    running = ModelVersion.objects.filter(pk=number, status=RunStatus.TRAINING)
    ending = {"failure": failure, "failure_detail": detail, "finished_at": timezone.now()}
    if not running.update(status=RunStatus.FAILED, **ending):
        return False
    _drop_weights(ModelVersion.objects.get(pk=number))
    return True


@transaction.atomic
def promote(version: ModelVersion, *, reason: str = "", by: User) -> ModelVersion:
    """Also the way back: promote the version that served before."""
    require(by, Role.EXPERT)
    log.take_turn()
    version = ModelVersion.objects.get(pk=version.pk)
    if version.active:
        return version
    if not version.is_usable:
        raise Conflict(_("Only a version that is ready can be promoted."))
    if version.needs_reason and len(reason.strip()) < SHORTEST_REASON:
        message = _("This version did clearly worse than the active one. Say why it should serve.")
        raise ValidationError({"reason": message})
    ModelVersion.objects.filter(active=True).update(active=False)
    version.active, version.promoted_at, version.promoted_by = True, timezone.now(), by
    version.promotion_reason = reason.strip() or version.promotion_reason
    version.save(update_fields=["active", "promoted_at", "promoted_by", "promotion_reason"])
    enqueue("learning.rescore")
    log.record(Event.PROMOTED, by=by, version=version.pk, verdict=version.verdict)
    return version


@transaction.atomic
def retrain_if_due() -> None:
    """Once enough cases were labelled, or erased, since the last run. Nothing is promoted."""
    runs = ModelVersion.objects.filter(origin__in=[Origin.ASKED, Origin.AUTOMATIC])
    last = runs.filter(method=Method.DEFAULT).order_by("pk").last()
    if not settings.RETRAIN_AFTER or (last and last.is_training):
        return
    if not has_active_version():
        return  # Version 1 is the first day's model, which is still being made.
    standing = Labelling.objects.filter(withdrawn_at=None, case__erased_at=None)
    if last:
        standing = standing.filter(created_at__gt=last.created_at)
    changes = standing.values("case").distinct().count() + (last.erased_cases() if last else 0)
    if changes >= max(settings.RETRAIN_AFTER, GROWTH * (last.cases if last else 0)):
        with suppress(Conflict):
            queue_run(ModelVersion(origin=Origin.AUTOMATIC), SYSTEM)


def import_model(file: IncomingFile, *, by: Actor) -> ModelVersion:
    """It arrives as a challenger, once a worker has checked it and tried it on local cases."""
    require(by, Role.EXPERT)
    if not next(file.chunks(), b"").startswith(b"PK"):
        raise ValidationError(_("That is not a model exported from Amparo."))
    version = ModelVersion(origin=Origin.IMPORTED, started_by=by if isinstance(by, User) else None)
    file.flush()
    with transaction.atomic():
        queue_run(version, by)
        version.hold(file.keep(), file.sha256)
        version.save()
    return version


def export_model(version: ModelVersion, *, by: User) -> Iterator[bytes]:
    require(by, Role.EXPERT)
    if not version.is_usable:
        raise Conflict(_("Only a version that is ready can be exported."))
    log.record(Event.EXPORTED, by=by, version=version.pk)
    return version.file().chunks()


@transaction.atomic
def compare_again(version: ModelVersion, *, by: User) -> None:
    require(by, Role.EXPERT, Role.RESEARCHER)
    enqueue("learning.compare", version.pk)
    log.record(Event.COMPARED, by=by, version=version.pk)


@transaction.atomic
def discard(version: ModelVersion, *, by: User) -> None:
    """Destroy its weights. Its figures stay."""
    require(by, Role.EXPERT)
    log.take_turn()
    version = ModelVersion.objects.get(pk=version.pk)
    if version.active or not version.is_usable:
        raise Conflict(_("Only a version that is ready, and not active, can be discarded."))
    _discard(version, by)


def discard_superseded() -> None:
    unused = ModelVersion.objects.filter(origin=Origin.AUTOMATIC, promoted_at=None)
    for version in unused.exclude(stored_as="").order_by("-pk")[AUTOMATIC_KEPT:]:
        _discard(version, SYSTEM)


def _discard(version: ModelVersion, by: Actor) -> None:
    _drop_weights(version)
    version.lessons.all().delete()
    log.record(Event.DISCARDED, by=by, version=version.pk)


def _drop_weights(version: ModelVersion) -> None:
    transaction.on_commit(partial(delete_stored, version.stored_as))
    ModelVersion.objects.filter(pk=version.pk).update(stored_as="", sealed_secret=b"")
