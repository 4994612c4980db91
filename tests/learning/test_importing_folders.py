import shutil

import pytest
from django.core.management import call_command

from classifiers import labelling
from classifiers.errors import ClassifierError
from hotline.learning import serving, versions
from hotline.learning.models import ModelVersion
from tests.factories import STORY, run_jobs
from tests.learning_cases import STEPS, by_the_rule, import_history

SCHEMA = {"subject": {"grooming": "Un adulto busca a una niña.", "morphing": "Un montaje."}}


def fit_and_import(rows, folder):
    serving.active_version()
    examples = [labelling.Example(text, {"subject": [label]}) for text, label in rows]
    labelling.save(labelling.fit(examples, SCHEMA, encoder=serving.encoder()), folder)
    call_command("import_model", folder)
    run_jobs(*STEPS)
    return ModelVersion.objects.latest("pk")


@pytest.mark.parametrize("zipped", [False, True])
def test_a_fitted_folder_can_become_the_active_model(expert, tmp_path, zipped):
    serving.active_version()
    schema = {"subject": {"grooming": "Un adulto busca a una niña.", "sexting": "Entre novios."}}
    fitted, path = labelling.fit([], schema, encoder=serving.encoder()), tmp_path / "mine"
    labelling.save(fitted, path)
    if zipped:
        path = shutil.make_archive(tmp_path / "mine", "zip", tmp_path, "mine")

    call_command("import_model", path)
    run_jobs(*STEPS)
    versions.promote(ModelVersion.objects.latest("pk"), by=expert)

    [wanted], [said] = (model.predict([STORY]) for model in (fitted, serving.active_model()[1]))
    assert said.scores["subject"]["grooming"] == wanted.scores["subject"]["grooming"]


def test_a_folder_for_other_dimensions_is_refused_at_once(hotline, tmp_path):
    fitted = labelling.fit([], {"labels": SCHEMA["subject"]}, encoder=serving.encoder())
    labelling.save(fitted, tmp_path)
    with pytest.raises(ClassifierError, match="named labels, and the hotline's are subject, crim"):
        call_command("import_model", tmp_path)
    assert not ModelVersion.objects.exists()


def test_an_imported_model_is_not_judged_on_the_reports_that_it_learned(expert, pages_as, tmp_path):
    ours = [(f"{text} Llamen al 310 555 0142.", label) for text, label in by_the_rule(60)]
    import_history(ours)
    theirs = [("Su equipo perdió el partido.", "morphing"), ("Toca flauta.", "grooming")]

    assert fit_and_import(theirs, tmp_path / "theirs").comparison["cases"] == 60
    on_ours = fit_and_import(ours, tmp_path / "ours")
    assert (on_ours.verdict, on_ours.comparison["cases"]) == ("too_few", 0)
    assert "retrain here instead" in pages_as(expert).get(on_ours.get_absolute_url()).text


def test_the_page_names_what_an_imported_model_was_not_trained_on(expert, pages_as, tmp_path):
    page = pages_as(expert).get(fit_and_import([], tmp_path).get_absolute_url()).text
    named = page.split("guesses them from their descriptions: ")[1].split(".</p>")[0].split(", ")
    assert {"Sexting", "Damage"} <= set(named)
    assert "Grooming" not in named
