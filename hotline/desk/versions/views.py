from collections.abc import Iterator
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from hotline.accounts.access import StaffRequest, allow
from hotline.accounts.models import User
from hotline.accounts.roles import Role
from hotline.desk.areas import Notice
from hotline.desk.versions import tables
from hotline.desk.versions.forms import ModelFileForm, PromotionForm, RunForm
from hotline.jobs.models import Job
from hotline.learning import versions
from hotline.learning.choices import Verdict
from hotline.learning.models import ModelVersion
from hotline.pages.forms import explaining, flashing
from hotline.paging import page_of
from hotline.taxonomy.versions import current_taxonomy

ROWS = 25


@allow(Role.EXPERT, Role.RESEARCHER)
def version_list(request: StaffRequest) -> HttpResponse:
    return _list(request, ModelFileForm())


@allow(Role.EXPERT, Role.RESEARCHER)
@require_POST
def train(request: StaffRequest) -> HttpResponse:
    with flashing(request):
        return redirect(versions.start_run(by=request.user))
    return redirect("models")


@allow(Role.EXPERT, Role.RESEARCHER)
def new_run(request: StaffRequest) -> HttpResponse:
    form = RunForm(request.POST or None)
    if form.is_valid():
        with explaining(form):
            method, options = form.cleaned_data["method"], form.options()
            return redirect(versions.start_run(method=method, options=options, by=request.user))
    return render(request, "versions/new.html", {"form": form}, status=400 if form.errors else 200)


@allow(Role.EXPERT)
@require_POST
def import_model(request: StaffRequest) -> HttpResponse:
    form = ModelFileForm(request.POST, request.FILES)
    if form.is_valid():
        with explaining(form):
            (upload := form.cleaned_data["model"]).validate()
            return redirect(versions.import_model(upload.incoming, by=request.user))
    return _list(request, form, status=400)


@allow(Role.EXPERT, Role.RESEARCHER, background=True)
def version_page(request: StaffRequest, pk: int) -> HttpResponse:
    return _show(request, get_object_or_404(ModelVersion, pk=pk), PromotionForm())


@allow(Role.EXPERT, Role.RESEARCHER)
@require_POST
def cancel(request: StaffRequest, pk: int) -> HttpResponse:
    return _act(request, pk, versions.cancel_run)


@allow(Role.EXPERT, Role.RESEARCHER)
@require_POST
def compare_again(request: StaffRequest, pk: int) -> HttpResponse:
    return _act(request, pk, versions.compare_again)


@allow(Role.EXPERT)
@require_POST
def discard(request: StaffRequest, pk: int) -> HttpResponse:
    return _act(request, pk, versions.discard)


@allow(Role.EXPERT)
@require_POST
def promote(request: StaffRequest, pk: int) -> HttpResponse:
    version, form = get_object_or_404(ModelVersion, pk=pk), PromotionForm(request.POST)
    if form.is_valid():
        with explaining(form):
            versions.promote(version, **form.cleaned_data, by=request.user)
            done = _("Version %(number)d is now active. Open cases are being scored again.")
            messages.success(request, done % {"number": pk})
            return redirect(version)
    return _show(request, version, form, status=409)


@allow(Role.EXPERT)
@require_POST
def export(request: StaffRequest, pk: int) -> HttpResponseBase:
    version = get_object_or_404(ModelVersion, pk=pk)
    with flashing(request):
        chunks = versions.export_model(version, by=request.user)
        name = content_disposition_header(True, f"amparo-model-{version.pk}.zip")
        headers = {"Content-Disposition": str(name)}
        return StreamingHttpResponse(chunks, content_type="application/zip", headers=headers)
    return redirect(version)


def better_model(user: User) -> Iterator[Notice]:
    if not user.has_role(Role.EXPERT):
        return
    active = ModelVersion.objects.filter(active=True).values_list("pk", flat=True).first()
    waiting = ModelVersion.objects.filter(promoted_at=None, pk__gt=active or 0).exclude(
        stored_as=""
    )
    better = waiting.filter(comparison__verdict=Verdict.BETTER, comparison__against=active or 0)
    if version := better.only("pk").order_by("pk").last():
        text = _("Version %(number)d did clearly better than the active model.")
        yield Notice(text % {"number": version.pk}, version.get_absolute_url())


def _act(request: StaffRequest, pk: int, door: Any) -> HttpResponse:
    version = get_object_or_404(ModelVersion, pk=pk)
    with flashing(request):
        door(version, by=request.user)
    return redirect(version)


def _list(request: StaffRequest, form: ModelFileForm, status: int = 200) -> HttpResponse:
    taxonomy, newest_first = current_taxonomy(), ModelVersion.objects.order_by("-id")
    served = ModelVersion.objects.exclude(promoted_at=None).exclude(stored_as="")
    context = {
        "page": page_of(newest_first, cursor=request.GET.get("cursor"), size=ROWS),
        "active": served.filter(active=True).first(),
        "previous": served.filter(active=False).order_by("promoted_at").last(),
        "dimensions": taxonomy.in_use,
        "methods": tables.by_method(taxonomy),
        "form": form,
    }
    return render(request, "versions/list.html", context, status=status)


def _show(
    request: StaffRequest, version: ModelVersion, form: PromotionForm, status: int = 200
) -> HttpResponse:
    taxonomy = current_taxonomy()
    gains = tables.gains(version, taxonomy)
    comparing = Job.objects.filter(kind="learning.compare", target=str(version.pk)).first()
    context = {
        "version": version,
        "form": form,
        "active": ModelVersion.objects.filter(active=True).only("pk").first(),
        "comparing": comparing,
        "is_busy": version.is_training or (comparing and not comparing.failed),
        "gains": gains,
        "untested": [row["label"] for row in gains if "gain" not in row],
        "unlearned": tables.unlearned(version, taxonomy),
        "starter_share": max(version.starter_share.values(), default=0),
        "groups": tables.by_label(version, taxonomy),
        "largest": max(
            [1, *(count for each in version.counts.values() for count in each.values())]
        ),
    }
    return render(request, "versions/version.html", context, status=status)
