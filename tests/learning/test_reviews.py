import random
import re

import pytest
from django.core.exceptions import ValidationError

from hotline.errors import Conflict
from hotline.jobs.queueing import enqueue
from hotline.learning import notes, reviews, selection
from hotline.learning.models import ModelVersion, Review
from hotline.triage.claims import claim
from hotline.triage.closing import close
from hotline.triage.decisions import decide, undo_decision
from tests.factories import (
    LABELS,
    STORY,
    audited,
    decide_case,
    fresh,
    make_case,
    make_user,
    run_jobs,
)
from tests.learning_cases import suggest

OTHER = {"subject": ["sexting"], "criminality": [], "damage": []}
# A score is a percentage: its bare digits also turn up in tokens and case numbers.
SIGNS_OF_AN_OPINION = (" checked", r"\d\s%", ">chosen<", ">suggested<", "Disagreement")


def disagreement(analyst, text=STORY, labels=OTHER):
    case = suggest(make_case(text), LABELS)
    decide_case(case, analyst, labels)
    run_jobs("scrub")
    return Review.objects.get(case=case)


def doubtful(scores, text=STORY):
    case = suggest(make_case(text), {"subject": []}, {"subject": scores}, unsure=True)
    selection.follow_suggestion(case)
    return case


def test_only_a_decision_that_differs_opens_a_review_and_undoing_it_closes_that(analyst):
    decide_case(suggest(make_case(), LABELS), analyst, LABELS)
    decide_case(suggest(make_case(), LABELS), analyst, {"damage": []})
    assert not Review.objects.exists()
    review = disagreement(analyst)
    assert review.reasons == "disagreement"
    undo_decision(review.case, by=analyst)
    assert not Review.objects.exists()


def test_the_experts_labels_prevail_and_every_opinion_is_kept(analyst, expert):
    review = disagreement(analyst)
    reviews.settle(review, {"subject": ["morphing"]}, cause="ambiguous", by=expert)
    assert fresh(review.case).labels == OTHER | {"subject": ["morphing"]}
    reviews.undo(review, by=expert)
    assert fresh(review.case).labels == OTHER
    assert [bool(one.withdrawn_at) for one in review.case.labellings.all()] == [False, True]
    assert audited(review.case)[-2:] == ["review.settled", "review.undone"]
    assert list(Review.objects.queue_of(expert)) == [review]


def test_an_analyst_who_later_differs_from_the_expert_opens_a_new_review(analyst, expert):
    case = claim(suggest(make_case(), LABELS), by=analyst)
    first = reviews.settle(reviews.ask_second_opinion(case, by=analyst), OTHER, by=expert)
    decide(case, LABELS, by=analyst)
    assert Review.objects.open().get().reasons == "disagreement"
    with pytest.raises(Conflict, match="newer review"):
        reviews.undo(first, by=expert)


def test_a_second_expert_cannot_replace_or_undo_the_first(analyst, expert, api_as):
    review, colleague = disagreement(analyst), api_as(make_user("expert", name="other"))
    reviews.settle(review, LABELS, by=expert)
    for call in ("resolve", "undo"):
        answer = colleague.post(f"/api/v1/reviews/{review.pk}/{call}/", {"labels": OTHER})
        assert answer.status_code == 409
    assert fresh(review.case).labels == LABELS


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "labels"),
        ({"labels": {}}, "at least one dimension"),
        ({"labels": {"subject": ["nope"]}}, "nope"),
        ({"labels": LABELS, "cause": "fate"}, "fate"),
    ],
)
def test_a_bad_resolution_names_its_fault_and_settles_nothing(body, cause, analyst, expert, api_as):
    answer = api_as(expert).post(f"/api/v1/reviews/{disagreement(analyst).pk}/resolve/", body)
    assert answer.status_code == 400
    assert cause in answer.json()["detail"]
    assert Review.objects.open().exists()


def test_a_second_opinion_hides_the_first_until_it_is_given(analyst, expert, pages_as, api_as):
    review, pages, api = disagreement(analyst), pages_as(expert), api_as(expert)
    before = pages.get(review.get_absolute_url()).text
    assert all(re.search(sign, before) for sign in SIGNS_OF_AN_OPINION)

    pages_as(analyst).post(f"/cases/{review.case}/second-opinion/")
    assert "awaits your review" in pages.get("/models/").text
    listed, page = pages.get("/reviews/").text, pages.get(review.get_absolute_url()).text
    assert STORY in page
    assert not any(sign in listed for sign in ("Sexting", "Grooming", "Disagreement"))
    assert not any(re.search(sign, page) for sign in SIGNS_OF_AN_OPINION)
    assert api.get("/api/v1/reviews/?reason=disagreement").json()["results"] == []
    hidden = api.get(f"/api/v1/reviews/{review.pk}/").json()
    assert (hidden["labels"], hidden["suggested"]) == (None, None)
    assert hidden["reasons"] == ["second_opinion"]

    sent = {"labels-subject": "morphing"}
    after = pages.post(f"/reviews/{review.pk}/settle/", sent, follow=True).text
    for page in (after, pages_as(analyst).get(f"/cases/{review.case}/").text):
        assert "Sexting" in page
        assert "Morphing" in page
    assert review.case.labellings.last().suggestion is None


def test_nobody_answers_their_own_request(hotline):
    both = make_user("analyst", "expert")
    with pytest.raises(Conflict, match="another expert"):
        reviews.settle(reviews.ask_second_opinion(make_case(), by=both), LABELS, by=both)


def test_a_barred_expert_does_not_know_of_the_review(analyst, expert, pages_as, api_as):
    review = disagreement(analyst)
    review.case.barred.add(expert)
    assert api_as(expert).get("/api/v1/reviews/").json()["results"] == []
    assert pages_as(expert).get(review.get_absolute_url()).status_code == 404


def test_the_blind_sample_is_a_share_of_cases_and_is_drawn_once(hotline, settings):
    settings.BLIND_SHARE = 0.5
    cases = [suggest(make_case(), LABELS) for _ in range(40)]
    drawn = []
    for _again in range(2):
        for case in cases:
            selection.follow_suggestion(case)
        drawn.append(set(Review.objects.filter(reasons="blind").values_list("case", flat=True)))
    assert drawn[0] == drawn[1]
    assert 3 <= len(drawn[0]) <= 37


def test_people_come_first_then_failures_then_doubts_on_rare_labels(analyst, expert, api_as):
    ModelVersion.objects.create(active=True, counts={"subject": {"grooming": 400, "morphing": 3}})
    common, rare = doubtful({"grooming": 0.4}), doubtful({"morphing": 0.4})
    failure, asked = disagreement(analyst).case, make_case()
    reviews.ask_second_opinion(asked, by=analyst)

    def order():
        url, found = "/api/v1/reviews/?limit=1", []
        while url:
            page = api_as(expert).get(url).json()
            url, found = page["next"], found + [one["case"] for one in page["results"]]
        return found

    assert order() == [asked.pk, failure.pk, rare.pk, common.pk]
    reviews.skip(failure.reviews.get(), by=expert)
    close(rare, "nuisance", by=analyst)
    assert order() == [asked.pk, common.pk, failure.pk]


def test_copies_of_one_doubt_do_not_fill_the_top_of_the_queue(expert):
    copies = [doubtful({"grooming": 0.5}) for _ in range(3)]
    apart = doubtful({"grooming": 0.4}, "En el colegio circula un video de una pelea.")
    run_jobs("scrub")
    assert Review.objects.queue_of(expert).last().case == apart
    enqueue("learning.upkeep")
    run_jobs("learning.upkeep", "learning.order")
    first, second, *_rest = Review.objects.queue_of(expert)
    assert (first.case in copies) != (second.case in copies)
    assert not selection.has_doubts_to_order()


def test_a_note_is_scrubbed_and_previewed_before_anyone_else_sees_it(
    analyst, expert, researcher, pages_as
):
    review = disagreement(analyst, f"{STORY} Lo firma Wilmar Quintero.")
    reviews.settle(review, LABELS, by=expert)
    pages, here = pages_as(expert), review.get_absolute_url()
    typed = "Falla con juegos: «le escribe a MI HIJA por un juego». Quintero llamó al 310 555 0142."
    pages.post(f"{here}explain/", {"cause": "model_wrong", "note": typed})
    assert "being scrubbed" in pages.get(f"{here}preview/").text
    with pytest.raises(Conflict):
        notes.share_note(review, typed, by=expert)
    run_jobs("learning.scrub_note")
    review.refresh_from_db()
    assert review.note.startswith("Falla con juegos: «[…]». [PERSONA_")
    assert "0142" not in review.note
    assert "Falla con juegos" not in pages_as(researcher).get("/findings/").text

    pages.post(f"{here}share/", {"previewed": review.note})
    assert "Falla con juegos" in pages_as(researcher).get("/findings/").text
    pages.post(f"{here}explain/", {"cause": "model_wrong", "note": ""})
    assert "Falla con juegos" not in pages_as(researcher).get("/findings/").text


def test_any_order_of_doings_leaves_one_open_review_and_the_right_labels(analyst, expert):
    case, rng = suggest(make_case(), LABELS), random.Random(0)
    doings = [
        lambda: decide_case(case, analyst, rng.choice([LABELS, OTHER])),
        lambda: undo_decision(case, by=analyst),
        lambda: reviews.ask_second_opinion(case, by=analyst),
        lambda: reviews.settle(case.reviews.latest("pk"), rng.choice([LABELS, OTHER]), by=expert),
        lambda: reviews.undo(case.reviews.latest("pk"), by=expert),
    ]
    for _ in range(120):
        try:
            rng.choice(doings)()
        except (ValidationError, Review.DoesNotExist):
            continue
        assert case.reviews.open().count() <= 1
        standing = case.labellings.filter(withdrawn_at=None)
        prevailing = standing.filter(source="expert").last() or standing.last()
        assert fresh(case).labels == (prevailing.labels if prevailing else {})
        assert (
            standing.filter(source="expert").count() == case.reviews.exclude(labelling=None).count()
        )
