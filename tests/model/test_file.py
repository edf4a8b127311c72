import json
import random
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import phanloai
from phanloai import Settings
from phanloai.errors import ModelError
from phanloai.settings import CHOICES


@pytest.fixture(scope="module")
def saved(examples, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "small.model"
    phanloai.train(examples[:18], Settings(features=60, stopwords=("và",))).save(path)
    return path


def rewritten(saved, change):
    with zipfile.ZipFile(saved) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    header = json.loads(members["model.json"])
    change(header, members)
    with zipfile.ZipFile(path := saved.with_name("changed.model"), "w") as archive:
        for name, data in (members | {"model.json": json.dumps(header)}).items():
            archive.writestr(name, data)
    return path


@pytest.mark.parametrize("classifier", CHOICES["classifier"])
def test_a_loaded_model_is_the_trained_one(examples, tmp_path, classifier):
    chosen = Settings(classifier=classifier, keep="nouns", stopwords=("học sinh",), min_articles=2)
    model, texts = phanloai.train(examples[::2], chosen), [text for text, _ in examples]
    model.save(tmp_path / "one")
    loaded = phanloai.load(tmp_path / "one")
    assert (loaded.settings, loaded.fingerprint, loaded.articles) == (model.settings, model.fingerprint, model.articles)
    assert loaded.settings.stopwords == ("học_sinh",)
    assert loaded.classify(texts, explain=True) == model.classify(texts, explain=True)
    loaded.save(tmp_path / "two")
    assert (tmp_path / "one").read_bytes() == (tmp_path / "two").read_bytes()


def test_the_same_corpus_in_any_order_gives_the_same_file(examples, tmp_path):
    phanloai.train(examples).save(tmp_path / "one")
    phanloai.train(random.Random(0).sample(examples, len(examples))).save(tmp_path / "two")
    assert (tmp_path / "one").read_bytes() == (tmp_path / "two").read_bytes()


def test_errors_name_the_file_and_the_fix(saved, tmp_path):
    (tmp_path / "cut").write_bytes(saved.read_bytes()[:-100])
    newer = rewritten(saved, lambda header, _: header.update(version=99))
    cases = {tmp_path / "none": "phanloai train", tmp_path: "not a file", tmp_path / "cut": "damaged", newer: "Upgrade"}
    for path, message in cases.items():
        with pytest.raises(ModelError, match=message) as raised:
            phanloai.load(path)
        assert str(path) in str(raised.value)


def refused_or_usable(path):
    try:
        model = phanloai.load(path)
    except ModelError:
        return
    for prediction in model.classify(
        ["Giá căn hộ chung cư tăng, người mua nhà lo", "can ho chung cu", "giá đất"], explain=True
    ):
        assert prediction.reason or 0 < prediction.confidence <= 1
    assert set(model.top_words(3)) == set(model.topics)


def places(value, path=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [found for key, child in children for found in ((*path, key), *places(child, (*path, key)))]


@settings(max_examples=400)
@given(st.data())
def test_a_changed_header_is_refused_or_usable(saved, data):
    def change(header, _):
        *parents, last = data.draw(st.sampled_from(places(header)))
        for key in parents:
            header = header[key]
        odd = [None, True, -1, 0, 1, 10**30, float("nan"), 1e308, "", "all", "|O", "<f8", "|u1", [], [0], [[1]], {}]
        header[last] = data.draw(st.sampled_from(odd))

    refused_or_usable(rewritten(saved, change))


@settings(max_examples=300)
@given(st.data())
def test_a_changed_array_is_refused_or_usable(saved, data):
    def change(_, members):
        name = data.draw(st.sampled_from([name for name, held in members.items() if held]))
        place, noise = data.draw(st.integers(0, len(members[name]) - 1)), data.draw(st.binary(min_size=1, max_size=4))
        members[name] = members[name][:place] + noise + members[name][place + len(noise) :]

    refused_or_usable(rewritten(saved, change))


def test_a_model_answers_by_the_constants_in_its_file(saved, examples):
    texts = [text[:length] for text, _ in examples[:18] for length in (80, 9999)] + ["Chung Cư Mới"]
    model = phanloai.load(saved)
    changes = {
        "unaccented": True,
        "lead_counts": [9, 1],
        "short_text_terms": 4,
        "short_text_scale": 2.0,
        "short_text_most": 0.5,
        "calibration_terms": [1, 2, 3, 4, 5, 6],
    }
    for name, value in changes.items():
        changed = phanloai.load(rewritten(saved, lambda header, _: header["constants"].update({name: value})))  # noqa: B023
        assert changed.classify(texts) != model.classify(texts), name
        assert changed.fingerprint != model.fingerprint


@pytest.mark.parametrize("setting", [{"bigrams": False}, {"smoothing": 5}, {"classifier": "multinomial-nb"}])
def test_the_fingerprint_covers_each_setting_that_prediction_reads(saved, setting):
    changed = phanloai.load(rewritten(saved, lambda header, _: header["settings"].update(setting)))
    assert changed.fingerprint != phanloai.load(saved).fingerprint


def test_training_hashes_of_a_newer_version_are_not_trusted(saved):
    with pytest.raises(ModelError, match=r"hash version 2.*Upgrade"):
        phanloai.load(rewritten(saved, lambda header, _: header.update(hash_version=2)))
