import json

import pytest
from django.core.management import call_command

from hotline.accounts.roles import OPERATOR
from hotline.jobs.models import Job
from hotline.jobs.queueing import enqueue
from hotline.learning import readiness, teaching, versions
from hotline.learning.models import Embedding, ModelVersion, Review
from hotline.management.commands.prepare_model import Command
from hotline.reports.choices import Priority
from hotline.reports.receiving import add_report
from hotline.reports.texts import key_sentences, text_digest, whole_text
from hotline.reports.urgency import urgent_reasons
from hotline.triage.decisions import set_priority
from tests.factories import STORY, decide_case, fresh, make_case, run_jobs, submission
from tests.learning_cases import STEPS, train

FILLER = "Vivimos en un barrio tranquilo desde hace años. Los domingos almorzamos con los abuelos."
THREAT = "Un hombre amenaza a mi hija con publicar sus fotos íntimas si no le paga dinero."
PLEA = "Llevamos dos días buscándola y nada que llega a la casa."
READING = ("fingerprint", "extract")


def scored(text=STORY):
    case = make_case(text)
    run_jobs(*STEPS)
    return fresh(case)


def test_the_first_day_model_suggests_and_points_to_the_telling_sentence(analyst, pages_as):
    case = scored(f"{FILLER} {THREAT} {FILLER}")
    suggestion = case.suggestion
    assert "sextortion" in suggestion.suggested["subject"]
    assert set(suggestion.scores) == {"subject", "criminality", "damage"}
    assert suggestion.model_version == ModelVersion.objects.get(active=True).pk
    assert suggestion.rests_on_starter
    assert key_sentences(case) == [THREAT]
    page = pages_as(analyst).get(case.get_absolute_url()).text
    assert 'value="sextortion" checked' in page
    assert "&gt;99\xa0%" in page
    assert "100\xa0%" not in page
    assert THREAT not in page


def test_new_text_is_scored_and_a_decided_case_keeps_what_was_seen(analyst):
    case = scored()
    decide_case(case, analyst)
    add_report(case, submission(THREAT), by=OPERATOR)
    run_jobs(*STEPS)
    assert "sextortion" in fresh(case).suggestion.suggested["subject"]
    assert case.labellings.get().suggestion == case.suggestion != fresh(case).suggestion


def test_the_embedding_is_sealed(hotline):
    case = scored()
    sealed = bytes(Embedding.objects.get(case=case).sealed)
    assert case.vault.unseal_bytes("embedding", sealed)[16:48] not in sealed


def test_the_model_raises_urgency_that_the_phrases_miss_and_only_once(admin):
    assert not urgent_reasons(PLEA)
    case = scored(PLEA)
    assert case.is_urgent
    set_priority(case, Priority.NORMAL, by=admin)
    add_report(case, submission("Gracias por leerme."), by=OPERATOR)
    run_jobs(*STEPS)
    assert not fresh(case).is_urgent


@pytest.mark.parametrize(
    "plea", [PLEA, "Anoche nos dijo que se quiere suicidar."], ids=["model", "phrases"]
)
def test_the_sentence_that_made_a_case_urgent_is_a_key_sentence(hotline, plea):
    case = scored(f"{FILLER} {THREAT} {plea} {FILLER}")
    assert case.is_urgent
    assert key_sentences(case) == [THREAT, plea]


def test_a_plea_is_heard_in_a_report_without_punctuation(hotline):
    calm = [FILLER, "Mi hija tiene doce años y va bien en el colegio.", FILLER]
    with_plea, without = (
        " ".join(sentences).lower().replace(".", "") for sentences in ([*calm, PLEA, *calm], calm)
    )
    assert not urgent_reasons(with_plea)
    assert (scored(with_plea).is_urgent, scored(without).is_urgent) == (True, False)


def test_a_plea_in_a_file_read_after_the_decision_reopens_the_case(analyst):
    plea, small_talk = (
        decide_case(make_case(files={"nota.txt": words.encode()}), analyst)
        for words in (PLEA, FILLER)
    )
    run_jobs(*READING, *STEPS)
    assert (fresh(plea).status, fresh(plea).is_urgent) == ("open", True)
    assert fresh(small_talk).status == "decided"


def test_scrubbing_an_old_case_again_does_not_reopen_it(analyst):
    case = make_case(files={"nota.txt": FILLER.encode()})
    run_jobs(*READING, *STEPS)
    decide_case(case, analyst)
    case.reports.update(text=PLEA)
    enqueue("suggest", case.pk, case=case.pk)
    run_jobs(*STEPS)
    assert case.suggestions.latest("id").text_digest == text_digest(whole_text(case))
    assert (fresh(case).status, fresh(case).is_urgent) == ("decided", False)


def test_a_model_that_never_saw_the_starter_set_still_hears_urgency(expert, tmp_path, capsys):
    versions.promote(train(expert, starter=False), by=expert)
    assert scored(PLEA).is_urgent
    (table := tmp_path / "new.csv").write_text(f"text\n{PLEA}\n")
    call_command("model", "predict", str(table), "--explain")
    assert json.loads(capsys.readouterr().out)["urgency"] == ["missing_child"]


def test_a_text_too_long_to_read_whole_is_marked_unsure(hotline, monkeypatch):
    monkeypatch.setattr(teaching, "LONGEST_TEXT", len(THREAT))
    case = scored(f"{THREAT} {FILLER}")
    assert case.suggestion.unsure
    assert Review.objects.get().reasons == "unsure"


def test_without_the_encoder_people_triage_and_are_told_why(analyst, pages_as, settings, tmp_path):
    real, settings.ENCODER = settings.ENCODER, str(tmp_path / "absent")
    case, other = scored(), scored()
    assert (case.processing, case.suggestion) == ("failed", None)
    assert "language model is not on this server" in pages_as(analyst).get(f"/cases/{case}/").text
    assert decide_case(other, analyst).status == "decided"
    assert not Review.objects.exists()
    with pytest.raises(Exception, match="can still be received and triaged"):
        Command().handle()

    settings.ENCODER = real
    Command().handle()
    run_jobs(*STEPS, "learning.warm_up")
    assert fresh(case).suggestion
    assert not Job.objects.exists()


def test_a_report_waits_while_the_model_is_being_prepared(analyst, pages_as):
    with readiness.preparation_lock():
        case = scored()
    assert case.processing == "pending"
    assert "being downloaded" in pages_as(analyst).get(f"/cases/{case}/").text


@pytest.mark.parametrize(("story", "unfamiliar"), [(THREAT, False), ("Hola", True)])
def test_a_strange_file_casts_no_doubt_on_a_story_that_the_model_knows(hotline, story, unfamiliar):
    case = make_case(story, files={"chat.txt": b"chat"})
    file = case.attachments.get()
    file.text = "\n".join(f"· 10:{minute} · [PERSONA_1]: jsjs xd oki" for minute in range(10, 40))
    file.save()
    run_jobs(*STEPS)
    assert fresh(case).suggestion.unfamiliar == unfamiliar
