import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer
from transformers import AutoModel

from classifiers.errors import ClassifierError
from classifiers.labelling import Encoder, EncoderMissing, embedding
from classifiers.labelling.hub import DEFAULT_ENCODER, Checkpoint
from classifiers.labelling.passages import LONGEST, SHORTEST, split_passages
from classifiers.labelling.tokenizing import UNIGRAM, convert_tokenizer, load_tokenizer
from tests.tiny_encoder import write_encoder

pytestmark = pytest.mark.usefixtures("tiny")
SENTENCES = ["Ayer el perro ladra en la calle.", "Lluvia y paraguas en el parque del barrio."]


@pytest.mark.parametrize("model_type", ["bert", "xlm-roberta"])
def test_the_converted_encoder_agrees_with_transformers(model_type, tmp_path):
    write_encoder(tmp_path, model_type)
    [ours] = Encoder(str(tmp_path)).embed([" ".join(SENTENCES)])
    tokenizer = Tokenizer.from_file(str(tmp_path / "tokenizer.json"))
    network = AutoModel.from_pretrained(tmp_path)

    for sentence, vectors in zip(SENTENCES, embedding.unpack(ours, 2), strict=True):
        tokens = torch.tensor([tokenizer.encode(sentence).ids])
        states = torch.cat(network(tokens, output_hidden_states=True).hidden_states)
        theirs = embedding.unit(embedding.pool(states.detach().numpy()))
        assert np.sum(vectors * theirs, axis=1).min() > 0.999


def test_the_compact_vocabulary_gives_the_same_tokens(tmp_path):
    source = Checkpoint(DEFAULT_ENCODER).folder(download=True)
    convert_tokenizer(source, tmp_path)
    ours, theirs = load_tokenizer(tmp_path), load_tokenizer(source)

    assert (tmp_path / UNIGRAM).exists()
    for text in [*SENTENCES, "", "¿Q PASÓ?? 😭😭 [PERSONA_1] ﬁn…", "𓀀𓀁 x", "Привет 你好 ١٢٣"]:
        assert ours(text) == theirs(text)


def test_kept_bytes_are_used_only_for_their_own_text_and_encoder(tiny, tmp_path):
    fresh = tiny.embed(SENTENCES)
    marked = fresh[0][:-1] + bytes([fresh[0][-1] ^ 1])
    other = Encoder(str(write_encoder(tmp_path, seed=1)))

    assert tiny.embed(SENTENCES, [marked, marked]) == [marked, fresh[1]]
    assert other.embed(SENTENCES, fresh) == other.embed(SENTENCES)


def test_bytes_kept_from_another_division_into_passages_are_not_used(tiny, monkeypatch):
    text = "el perro ladra " * 14
    with monkeypatch.context() as earlier:
        earlier.setattr("classifiers.labelling.passages.LONGEST_WITHOUT_PAUSE", LONGEST)
        kept = tiny.embed([text])

    assert tiny.embed([text], kept) == tiny.embed([text]) != kept


def test_an_encoder_that_cannot_be_used_says_why(tmp_path):
    with pytest.raises(EncoderMissing, match=r"has no config\.json"):
        Encoder(str(tmp_path))
    with pytest.raises(ClassifierError, match="of type 'gpt2'"):
        Encoder(str(write_encoder(tmp_path, "gpt2"))).prepare()
    (write_encoder(tmp_path) / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(ClassifierError, match="is damaged"):
        Encoder(str(tmp_path)).prepare()
    with pytest.raises(EncoderMissing, match="not downloaded yet"):
        Encoder("amparo-tests/absent").embed(SENTENCES)


def test_a_text_past_the_limit_is_refused(tiny):
    with pytest.raises(ClassifierError, match="longer than 2,000,000"):
        tiny.embed(["a" * 2_000_001])


@given(st.lists(st.sampled_from(["casa", "x" * 300, " ", " " * 300, ". ", "\n", "?", "ñ "])))
def test_passages_hold_the_whole_text_in_order(pieces):
    text = "".join(pieces)
    passages = [text[start:end] for start, end in split_passages(text)]

    assert "".join("".join(passages).split()) == "".join(text.split())
    assert max(map(len, passages)) <= LONGEST + SHORTEST


def test_sentences_that_run_together_are_divided_where_a_clause_opens():
    first = (
        "buenas tardes les escribo desde el colegio del barrio por un asunto de una alumna de sexto"
    )
    second = "ayer vino la abuela a preguntar por las notas del último periodo y por el paseo"
    for text in (f"{first} {second}", f"{first} {second} {second}"):
        assert [text[slice(*span)] for span in split_passages(text)][:2] == [first, second]
    assert len(split_passages(f"{first}, {second}")) == 1
