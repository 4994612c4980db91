import io
import threading
import zipfile
from datetime import timedelta

import numpy as np
import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone

from classifiers import labelling
from classifiers.labelling import encoder
from hotline.jobs import leases
from hotline.jobs.models import Job
from hotline.jobs.running import drain
from hotline.learning import labelled, serving, teaching, versions
from hotline.learning.models import Embedding, ModelVersion, Review
from hotline.learning.trials import Trial
from hotline.reports.models import Case
from hotline.retention.erasing import erase_on_request
from hotline.taxonomy.versions import current_taxonomy
from hotline.triage.claims import claim
from hotline.vault.files import delete_stored
from tests.factories import decide_case, fresh, make_case, run_jobs
from tests.learning_cases import STEPS, by_the_rule, import_history, train
from tests.tiny_encoder import write_encoder


def trial():
    return Trial(current_taxonomy(), lambda *_: None)


def test_eighty_settled_cases_teach_a_rule_and_promotion_needs_no_restart(analyst, expert, api_as):
    lab = api_as(expert)
    taught = {make_case(text): label for text, label in by_the_rule(80)}
    waiting, held = make_case(), make_case()
    run_jobs(*STEPS)
    for case, label in taught.items():
        decide_case(case, analyst, {"subject": ["sexting"]})
        review = case.reviews.get()
        lab.post(f"/api/v1/reviews/{review.pk}/resolve/", {"labels": {"subject": [label]}})
    claim(held, by=analyst)
    first, version = ModelVersion.objects.get(), train(expert, starter=True)
    assert (version.cases, version.verdict) == (80, "better")
    assert version.counts["subject"]["sexting"] == 0
    assert lab.post(f"/api/v1/models/{version.pk}/promote/").json()["active"]

    new = {make_case(text): label for text, label in by_the_rule(30, seed=1)}
    run_jobs(*STEPS)
    scores = [fresh(case).suggestion.scores["subject"]["morphing"] for case in new]
    truth = [label == "morphing" for label in new.values()]
    assert labelling.average_precision(np.array(truth), np.array(scores)) >= 0.8
    shown = [fresh(case).suggestion.model_version for case in (waiting, held, next(iter(taught)))]
    assert shown == [version.pk, first.pk, first.pk]

    assert lab.post(f"/api/v1/models/{first.pk}/promote/").status_code == 200
    run_jobs(*STEPS)
    assert fresh(waiting).suggestion.model_version == first.pk


def test_no_text_is_embedded_twice_and_a_suggestion_teaches_nothing(expert, monkeypatch):
    import_history(by_the_rule(12))
    make_case("Este reporte solo tiene la sugerencia del modelo.")
    assert train(expert, starter=True).cases == 12
    embedded, embed = [], encoder._Runtime.embed
    monkeypatch.setattr(
        encoder._Runtime, "embed", lambda self, text: embedded.append(text) or embed(self, text)
    )
    as_in_a_new_worker = labelling.Encoder()
    teaching.starter_set(current_taxonomy(), as_in_a_new_worker)
    assert len(labelled.decisions(current_taxonomy(), as_in_a_new_worker, lambda *_: None)) == 12
    assert embedded == []


def test_related_cases_stay_on_one_side_and_only_new_ones_are_tested(expert):
    import_history([("Escribe desde el 310 555 0142 a la salida.", "grooming"), *by_the_rule(20)])
    versions.promote(train(expert), reason="A test.", by=expert)
    import_history([("Nos llamó el +57 3105550142 muy tarde.", "grooming")])
    for case in Case.objects.all():
        Job.objects.create(kind="link", target=case.pk, queue="text")
    run_jobs("link")
    import_history(by_the_rule(45, seed=2))
    cases = trial()
    phones = [
        row for row, one in enumerate(cases.examples) if "TELEFONO" in one.text.replace("É", "E")
    ]
    assert len(phones) == 2
    assert len(set(cases.groups[phones])) == 1
    comparison = train(expert).comparison
    assert "cross_validated" not in comparison
    assert 20 <= comparison["cases"] <= 45


def test_a_clearly_worse_model_is_promoted_only_with_a_reason(expert, api_as, pages_as):
    import_history(by_the_rule(60))
    good = versions.promote(train(expert), by=expert)
    right = dict(Case.objects.values_list("pk", "labels"))
    for number, labels in right.items():
        wrong = {"subject": ["grooming" if labels["subject"] == ["morphing"] else "morphing"]}
        Case.objects.filter(pk=number).update(labels=wrong)
    bad = train(expert)
    for number, labels in right.items():
        Case.objects.filter(pk=number).update(labels=labels)
    pages_as(expert).post(f"/models/{bad.pk}/compare/")
    run_jobs(*STEPS)
    bad.refresh_from_db()
    assert (bad.verdict, bad.comparison["cross_validated"]) == ("worse", True)

    refused = api_as(expert).post(f"/api/v1/models/{bad.pk}/promote/")
    assert (refused.status_code, list(refused.json()["fields"])) == (400, ["reason"])
    assert "clearly worse" in pages_as(expert).post(f"/models/{bad.pk}/promote/").text
    assert ModelVersion.objects.get(active=True) == good
    assert versions.promote(bad, reason="The rule changes next week.", by=expert).active


def test_cross_validation_sends_a_mislabelled_case_to_the_expert(expert):
    slip = "Mi hija empezó fútbol ayer y ahora va a natación."
    import_history([*by_the_rule(90), (slip, "grooming")])
    train(expert)
    suspects = Review.objects.filter(reasons="suspect")
    assert [review.case.reports.get().text for review in suspects] == [slip]


def test_the_next_model_is_free_of_an_erased_case(expert, admin, pages_as):
    import_history(by_the_rule(10))
    before = train(expert)
    import_history([("La niña colecciona ornitorrincos de peluche.", "sexting")])
    knowing = train(expert)
    case = Case.objects.get(reports__text__contains="ornitorrincos")
    erase_on_request(case, "request", by=admin)
    assert not Embedding.objects.filter(case=case).exists()
    assert "learned from them: 1" in pages_as(expert).get(knowing.get_absolute_url()).text

    def weights(version):
        return zipfile.ZipFile(io.BytesIO(version.file().read())).read("weights.safetensors")

    assert weights(train(expert)) == weights(before) != weights(knowing)


@pytest.mark.parametrize("end", ["error", "killed", "cancelled"])
def test_a_run_that_ends_badly_says_why_and_the_active_model_serves(
    end, expert, api_as, monkeypatch
):
    active, run = serving.active_version(), versions.start_run(by=expert)
    if end == "error":
        monkeypatch.setattr(labelling, "fit", lambda *_, **__: 1 / 0)
    elif end == "killed":
        leases.claim_next("heavy")
        Job.objects.update(run_after=timezone.now() - timedelta(seconds=1))
    else:
        versions.cancel_run(run, by=expert)
    case = make_case()
    run_jobs(*STEPS)
    said = api_as(expert).get(f"/api/v1/models/{run.pk}/").json()
    why = {"error": "ZeroDivisionError", "killed": "worker was stopped", "cancelled": "cancelled"}
    assert said["status"] == "failed"
    assert why[end] in said["error"]
    assert api_as(expert).post(f"/api/v1/models/{run.pk}/promote/").status_code == 409
    assert fresh(case).suggestion.model_version == active.pk


def test_a_model_that_no_longer_loads_can_be_replaced(expert):
    delete_stored(serving.active_version().stored_as)
    assert versions.promote(train(expert), by=expert).active


def test_a_run_waits_for_imported_cases_to_be_scrubbed(analyst, expert):
    decide_case(make_case(), analyst)
    run = versions.start_run(by=expert)
    drain("heavy", seconds=1)
    run.refresh_from_db()
    assert (run.status, run.stage) == ("training", "")


@pytest.mark.django_db(transaction=True)
def test_promotions_at_once_leave_one_active_model(expert):
    ready = [ModelVersion.objects.create(status="ready", stored_as="x") for _ in range(6)]
    start, promoted = threading.Barrier(len(ready)), []

    def promote(version):
        start.wait()
        promoted.append(versions.promote(version, by=expert))
        connection.close()

    threads = [threading.Thread(target=promote, args=[version]) for version in ready]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(promoted) == len(ready)
    assert ModelVersion.objects.filter(active=True).count() == 1


def test_enough_new_labels_start_one_run_which_is_not_promoted(hotline, settings):
    settings.RETRAIN_AFTER = 5
    runs = ModelVersion.objects.filter(origin="automatic", active=False)
    serving.active_version()
    for seed, count, expected in ((0, 4, 0), (1, 1, 1), (2, 4, 1)):
        import_history(by_the_rule(count, seed))
        versions.retrain_if_due()
        run_jobs(*STEPS)
        assert runs.filter(status="ready").count() == expected


def test_a_model_travels_as_one_file_without_text_and_arrives_as_a_challenger(expert, pages_as):
    import_history([*by_the_rule(30), ("Colecciona ornitorrincos de peluche.", "grooming")])
    pages, version = pages_as(expert), train(expert)
    exported = b"".join(pages.post(f"/models/{version.pk}/export/").streaming_content)
    assert zipfile.ZipFile(io.BytesIO(exported)).testzip() is None
    assert b"ornitorrinco" not in exported.lower()

    def imported(content):
        pages.post("/models/import/", {"model": SimpleUploadedFile("m.zip", content)})
        run_jobs(*STEPS)
        return ModelVersion.objects.latest("pk")

    arrived = imported(exported)
    assert (arrived.status, arrived.active, arrived.origin) == ("ready", False, "imported")
    assert arrived.verdict == "too_few"  # It has seen every case here.
    versions.promote(arrived, by=expert)
    assert (
        serving.active_model()[1].predict(["Empezó fútbol."])[0].scores["subject"]["morphing"] > 0.5
    )

    middle = len(exported) // 2
    for damaged in (exported[:middle], exported[:middle] + b"????" + exported[middle + 4 :]):
        refused = imported(damaged)
        assert (refused.status, refused.stored_as) == ("failed", "")
        assert "damaged" in refused.error
    assert imported(b"text,subject") == refused
    pages.post(f"/models/{version.pk}/discard/")
    with pytest.raises(ValidationError, match="ready"):
        versions.promote(version, by=expert)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"method": "magic"}, "magic"),
        ({"options": {"epochs": 3}}, "epochs"),
        ({"method": "paper", "options": {"encoder": "elsewhere"}}, "encoder"),
        ({"method": "paper", "options": {"preset": "long"}}, "long"),
        ({"method": "paper", "options": {"changes": {"epochs": "many"}}}, "whole number"),
    ],
)
def test_bad_settings_are_refused_before_any_work(body, cause, researcher, api_as):
    answer = api_as(researcher).post("/api/v1/models/", body)
    assert answer.status_code == 400
    assert cause in answer.json()["detail"]
    assert not ModelVersion.objects.exists()


def test_a_model_of_the_papers_method_is_measured_and_can_serve(expert, tmp_path):
    import_history(by_the_rule(12))
    options = {"encoder": str(write_encoder(tmp_path)), "changes": {"epochs": 1}}
    run = versions.queue_run(ModelVersion(origin="asked", method="paper", options=options), expert)
    run_jobs(*STEPS)
    version = versions.promote(run, by=expert)
    assert version.metrics["subject"]["mAP"] > 0
    case = make_case()
    run_jobs(*STEPS)
    assert fresh(case).suggestion.model_version == version.pk
    assert set(fresh(case).suggestion.scores) == {"subject", "criminality", "damage"}


def test_a_researcher_starts_the_papers_method_from_the_page(researcher, pages_as):
    sent = {"method": "paper", "preset": "short", "epochs": "2", "dropout": "0.2"}
    page = pages_as(researcher).post("/models/new/", sent, follow=True).text
    assert ModelVersion.objects.get().options == {
        "preset": "short",
        "changes": {"epochs": 2, "dropout": 0.2},
    }
    assert "epochs=2" in page


def test_no_run_starts_by_itself_before_the_first_model_is_made(hotline, settings):
    settings.RETRAIN_AFTER = 5
    import_history(by_the_rule(5))
    versions.retrain_if_due()
    assert not ModelVersion.objects.exists()
