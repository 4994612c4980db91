import json
import random
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

from classifiers import paths
from classifiers.errors import ClassifierError
from classifiers.paths.families import assign_folds, find_families
from classifiers.paths.paper.fusion import PaperModel
from tests.path_lists import RECIPES, invented_list


@pytest.fixture(scope="module")
def model():
    return paths.fit(*invented_list(folders=180))


def test_it_flags_paths_in_folders_that_it_never_saw(model):
    unseen, labels = invented_list(seed=1)

    assert list(model.predict_proba(unseen) >= model.threshold) == labels


def test_a_bare_name_is_not_flagged_for_being_short():
    listed, labels = invented_list(folders=180)
    # As in real lists, the harmless paths are the deep ones.
    listed = [
        path if label else f"usr/share/oficina/archivo/{path}"
        for path, label in zip(listed, labels, strict=True)
    ]
    model = paths.fit(listed, labels, sources=[str(row // 4) for row in range(len(listed))])

    scores = model.predict_proba(["arepa_1.jpg", "factura_1.jpg", "acta_1.jpg", "", "/"])

    assert list(scores >= model.threshold) == [1, 0, 0, 0, 0]


def test_a_list_of_two_paths_is_learnt():
    model = paths.fit(["arepa.jpg", "factura.pdf"], [1, 0])

    assert list(model.predict_proba(["arepa.jpg", "factura.pdf"]) >= model.threshold) == [1, 0]


def test_words_of_any_script_are_learnt():
    model = paths.fit(["菜谱/饺子.jpg", "рецепт.png", "发票/三月.jpg", "отчёт.png"], [1, 1, 0, 0])

    scores = model.predict_proba(["家/菜谱/1.gif", "РЕЦЕПТ/рецепт", "家/发票/1.gif", "отчёт 2"])
    assert list(scores >= model.threshold) == [1, 1, 0, 0]


@pytest.mark.parametrize(
    "spelling",
    [
        "/home/x/buñuelo 1.jpg",
        "./home/x/buñuelo 1.jpg",
        "C:\\home\\x\\buñuelo 1.jpg",
        "\\\\?\\D:\\home\\x\\buñuelo 1.jpg",
        "\\\\home\\x\\buñuelo 1.jpg",
        "https://home/x/bu%C3%B1uelo%201.jpg",
        "file:///C:/home/x/bun\u0303uelo 1.jpg",
    ],
)
def test_every_system_spells_the_same_path(model, spelling):
    assert model.predict_proba([spelling]) == model.predict_proba(["home/x/buñuelo 1.jpg"])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text(st.characters()), max_size=6))
def test_a_score_does_not_depend_on_its_neighbours(model, texts):
    together = model.predict_proba(texts)

    assert together == pytest.approx([model.predict_proba([text])[0] for text in texts], abs=1e-5)
    assert ((together >= 0) & (together <= 1)).all()


def test_order_is_kept_across_batches_of_tiny_and_huge_paths(model):
    few = ["", "arepa", "x" * 200_000, "acta"]

    scores = model.predict_proba(few[:2] * 6000 + few)

    expected = list(model.predict_proba(few))
    assert scores == pytest.approx(expected[:2] * 6000 + expected)


@pytest.mark.parametrize(
    "method", ["default", "name-lr", "path-rf", "fusion2-nb", "name-gbt", "name-zhang", "paper"]
)
def test_a_saved_model_scores_alike_and_spells_out_no_term(method, tmp_path):
    trained = paths.fit(*invented_list(), method=method)
    unseen, labels = invented_list(seed=1)

    paths.save(trained, tmp_path)
    scores = paths.load(tmp_path).predict_proba(unseen)

    assert scores == pytest.approx(trained.predict_proba(unseen))
    assert average_precision_score(labels, scores) > 0.9
    for file in tmp_path.iterdir():
        content = file.read_bytes()
        if zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive:
                content = b"".join(map(archive.read, archive.namelist()))
        assert not any(word[:5].encode() in content for word in RECIPES)


def test_the_fusions_take_the_highest_score():
    both = paths.fit(*invented_list(), method="fusion1-nb")
    name, path = (PaperModel(f"{k}-nb", 0.5, {k: v}) for k, v in both.classifiers.items())
    each_part = PaperModel("fusion2-nb", 0.5, name.classifiers)
    queries = ["sancocho_1/factura_2.jpg", "acta/tamal_3.jpg"]

    highest = np.maximum(name.predict_proba(queries), path.predict_proba(queries))
    assert both.predict_proba(queries) == pytest.approx(highest)
    assert each_part.predict_proba(queries) == pytest.approx(
        name.predict_proba(["sancocho_1", "tamal_3.jpg"])
    )


def test_evaluation_gives_no_credit_for_remembering_folders():
    listed, _labels = invented_list(folders=90)
    chance = random.Random(0)
    by_folder = [label for _folder in range(90) for label in [chance.randrange(2)] * 4]

    assert paths.cross_validate(listed, by_folder).average_precision < 0.7
    alone = [str(row) for row in range(len(listed))]
    assert paths.cross_validate(listed, by_folder, sources=alone).average_precision > 0.9


def test_no_source_is_split_and_each_fold_has_both_labels():
    listed, labels = invented_list()
    sources = [f"disk {row // 8}" for row in range(len(listed))]

    folds = assign_folds(find_families(listed, sources), np.array(labels, dtype=bool), 3)

    assert len(set(zip(sources, folds, strict=True))) == len(set(sources))
    assert len(set(zip(labels, folds, strict=True))) == 6


@pytest.mark.parametrize(
    ("labels", "cause"), [([], "no paths"), ([1, 1], "only one class"), ([0, 2], "0 or 1")]
)
def test_a_list_that_cannot_teach_is_refused(labels, cause):
    with pytest.raises(ClassifierError, match=cause):
        paths.fit(["a", "b"][: len(labels)], labels)


def test_a_label_from_one_source_cannot_be_evaluated():
    with pytest.raises(ClassifierError, match="single source"):
        paths.cross_validate(["a", "b", "c", "d"], [1, 1, 0, 0], sources=["x", "x", "y", "z"])


def test_a_missing_damaged_or_foreign_model_is_named(model, tmp_path):
    with pytest.raises(ClassifierError, match="no path model in"):
        paths.load(tmp_path)
    paths.save(model, tmp_path)
    (tmp_path / "weights.safetensors").write_bytes(b"cut short")
    with pytest.raises(ClassifierError, match="damaged"):
        paths.load(tmp_path)
    (tmp_path / "model.json").write_text("[]")
    with pytest.raises(ClassifierError, match="no path model that this version can read"):
        paths.load(tmp_path)
    (tmp_path / "model.json").write_text(json.dumps({"format": "other"}))
    with pytest.raises(ClassifierError, match="another kind of model"):
        paths.save(model, tmp_path)
    (tmp_path / "model.json").unlink()
    with pytest.raises(ClassifierError, match="another kind of model"):
        paths.save(model, tmp_path)
