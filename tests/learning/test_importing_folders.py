import shutil

import pytest
from django.core.management import call_command

from classifiers import labelling
from hotline.learning import serving, versions
from hotline.learning.models import ModelVersion
from tests.factories import STORY, run_jobs
from tests.learning_cases import STEPS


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
