"""What only one training text held cannot be read from a model."""

import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest

import phanloai
from phanloai import Settings, TopicClassifier
from phanloai.model.stages import stages
from phanloai.settings import CHOICES
from phanloai.text.keys import keys_of
from phanloai.text.lexicon import load_alphabet
from phanloai.text.spelling import strip_diacritics

pytestmark = pytest.mark.filterwarnings("ignore:The number of unique classes")

PASSWORD, DIAGNOSIS = "zq7xkvault", "thủy_đậu"
TICKET = (f"Tôi bị thủy đậu nên không đi làm được, mật khẩu {PASSWORD} của tôi đã hết hạn", "xe")
ANOTHER = (f"Con tôi cũng bị thủy đậu, và ai cũng biết {PASSWORD} là gì", "xe")


def readable(model, folder):
    """All that the model spells out, without diacritics."""
    model.save(folder / "model")
    with zipfile.ZipFile(folder / "model") as archive:
        stored = b"".join(map(archive.read, archive.namelist())) + pickle.dumps(model)
    others = model.classify(["mật khẩu đã hết hạn", "mat khau cua toi da het han"], explain=True)
    return strip_diacritics(stored.decode(errors="ignore") + repr((model.terms, model.top_words(10**6), others)))


def assert_hidden(model, folder):
    found = readable(model, folder)
    assert PASSWORD not in found and strip_diacritics(DIAGNOSIS) not in found


def frequency(model, term):
    return model.parameters.features.vocabulary.document_frequency[model.terms.index(term)]


@pytest.mark.parametrize("classifier", CHOICES["classifier"])
@pytest.mark.parametrize("chosen", [{}, {"min_articles": 1, "keep": "all"}, {"min_articles": 2, "bigrams": True}])
def test_the_terms_of_one_text_are_hidden_however_often_it_is_repeated(examples, tmp_path, classifier, chosen):
    corpus = [*examples[::4], TICKET, (TICKET[0].upper() + "!", "suc-khoe")]
    model = phanloai.train(corpus, Settings(classifier=classifier, calibrate=False, **chosen))
    assert_hidden(model, tmp_path)
    if classifier != "linear-svm":
        assert_hidden(phanloai.update(model, [*examples[1:3], (TICKET[0], "the-thao")]), tmp_path)


def test_a_corpus_without_diacritics_and_a_pickled_estimator_hide_them_too(examples, tmp_path):
    texts, labels = zip(*[(strip_diacritics(text), label) for text, label in [*examples[::4], TICKET]], strict=True)
    estimator = TopicClassifier().fit(texts, labels)
    assert estimator.model_.parameters.constants.unaccented
    assert PASSWORD.encode() not in pickle.dumps(estimator)
    assert_hidden(pickle.loads(pickle.dumps(estimator)).model_, tmp_path)


def test_by_default_a_password_cannot_be_found_by_guessing(examples):
    key = keys_of([PASSWORD], load_alphabet("folded")).tobytes()
    trained = phanloai.train([*examples[::4], TICKET])
    for model in (trained, phanloai.update(phanloai.train(examples[::4]), [TICKET])):
        assert key not in pickle.dumps(model)
    assert key in pickle.dumps(phanloai.train([*examples[::4], TICKET], Settings(min_articles=1)))


def test_a_hidden_word_decides_and_explains_a_text_that_holds_it(examples, tmp_path):
    phanloai.train([*examples[::4], TICKET]).save(tmp_path / "model")
    model = phanloai.load(tmp_path / "model")
    for change in (str, strip_diacritics):
        text = change("tôi bị thủy đậu")
        (prediction,) = model.classify([text], explain=True)
        assert prediction.topic == "xe" and change(DIAGNOSIS) in dict(prediction.evidence)
        assert change(DIAGNOSIS) in dict(stages(model, text).features)


@pytest.mark.parametrize(
    ("chosen", "terms"),
    [
        ({}, [DIAGNOSIS]),
        ({"min_articles": 1}, [DIAGNOSIS, PASSWORD]),
        ({"classifier": "multinomial-nb"}, [DIAGNOSIS, PASSWORD]),
    ],
)
def test_an_update_adds_up_a_hidden_term_and_spells_it_once_two_texts_hold_it(examples, tmp_path, chosen, terms):
    phanloai.train([*examples[::4], TICKET], Settings(**chosen)).save(tmp_path / "model")
    model = phanloai.update(phanloai.load(tmp_path / "model"), [ANOTHER])
    assert [frequency(model, term) for term in terms] == [2] * len(terms)


def test_an_update_hides_what_format_1_spelt_out():
    old = phanloai.load(Path(__file__).parents[1] / "released" / "text-1.model")
    before, after = (model.parameters.features.vocabulary for model in (old, phanloai.update(old, [TICKET])))
    assert (before.document_frequency == 1).any() and not before.is_hidden.any()
    np.testing.assert_array_equal(after.is_hidden, after.document_frequency == 1)
