import json

import pytest

from classifiers import labelling
from classifiers.errors import ClassifierError
from classifiers.labelling import Example
from tests.tiny_encoder import SCHEMA, examples

TEXTS = [each.text for each in examples(10, seed=1)]


@pytest.fixture
def folder(model, tmp_path):
    labelling.save(model, tmp_path)
    return tmp_path


def test_a_loaded_model_says_the_same(model, folder):
    assert labelling.load(folder).predict(TEXTS) == model.predict(TEXTS)


def test_a_folder_names_its_encoder_and_holds_no_word_of_a_report(tiny, tmp_path):
    rows = [Example(f"{each.text} Marisolina vino.", each.labels) for each in examples(20)]
    labelling.save(labelling.fit(rows, SCHEMA, encoder=tiny), tmp_path)
    content = {path.name: path.read_bytes().lower() for path in tmp_path.iterdir()}

    assert set(content) == {"model.json", "weights.safetensors"}
    assert not any(word in each for word in (b"marisol", b"vecino") for each in content.values())
    assert json.loads(content["model.json"])["linear"]["encoder"]["revision"] == tiny.revision


@pytest.mark.parametrize("name", labelling.MODEL_FILES)
@pytest.mark.parametrize("kept", [None, 0, 200])
def test_a_missing_or_cut_file_is_named(folder, name, kept):
    if kept is None:
        (folder / name).unlink()
    else:
        (folder / name).write_bytes((folder / name).read_bytes()[:kept])

    with pytest.raises(ClassifierError, match=f"is damaged.*{name}"):
        labelling.load(folder)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda manifest: manifest.update(format=99), "has format 99"),
        (lambda manifest: manifest.pop("linear"), "not valid"),
        (lambda manifest: manifest["schema"]["animal"].update(cow=""), "not valid"),
        (lambda manifest: manifest["linear"]["columns"].pop(), "wrong shape"),
        (lambda manifest: manifest["linear"].update(thresholds=[7] * 4), "not a probability"),
        (lambda manifest: manifest["linear"].update(reach=0), "not valid"),
        (lambda manifest: manifest["linear"].update(embedding_version=0), "Train it again"),
        (lambda manifest: manifest["linear"]["encoder"].update(revision="x"), "not the one"),
    ],
)
def test_an_altered_manifest_is_refused(folder, change, cause):
    manifest = json.loads((folder / "model.json").read_text())
    change(manifest)
    (folder / "model.json").write_text(json.dumps(manifest))

    with pytest.raises(ClassifierError, match=cause):
        labelling.load(folder)


@pytest.mark.parametrize("name", labelling.MODEL_FILES)
def test_another_kind_of_model_is_not_overwritten(tiny, tmp_path, name):
    (tmp_path / name).write_text('{"format": "amparo-paths/1"}')

    with pytest.raises(ClassifierError, match="another kind of model"):
        labelling.save(labelling.fit(examples(20), SCHEMA, encoder=tiny), tmp_path)

    assert "amparo-paths" in (tmp_path / name).read_text()
