"""Nulls, and the other examples that cannot be learnt from, cost only themselves and have a reason."""

import numpy as np
import pytest

import phanloai
from phanloai.reasons import ReasonCode

BANK = "Ngân hàng giảm lãi suất"
ENGLISH = "The central bank cut its rates on Monday"


@pytest.fixture(params=["None", "nan", "float32", "NA", "NaT"])
def null(request):
    plain = {"None": None, "nan": float("nan"), "float32": np.float32("nan")}
    return plain[request.param] if request.param in plain else getattr(pytest.importorskip("pandas"), request.param)


def test_a_null_is_classified_as_an_empty_text(null):
    model = phanloai.load()
    empty, bank = model.classify([null, BANK])
    assert (empty.reason_code, bank.topic) == (ReasonCode.NO_WORDS, "kinh-doanh")
    assert model.classify([null]) == [empty] and np.isnan(model.probabilities([null])).all()
    assert phanloai.segment([null]) == phanloai.tag([null], normalize=False) == [[]]
    assert phanloai.VietnameseVectorizer().fit([null, BANK]).transform([BANK, null]).getnnz(axis=1).tolist() == [3, 0]


def test_training_lists_what_it_leaves_out(examples, null):
    left_out, good = [], [(text, label, null) for text, label in examples[:12]]
    label = good[0][1]
    model = phanloai.train([(null, label), (BANK, null), *good, (ENGLISH, label)], on_left_out=left_out.append)
    assert left_out == [
        (0, label, "The text has no words."),
        (1, None, "The text has no label."),
        (14, label, "The text does not look like Vietnamese."),
    ]
    assert model.fingerprint == phanloai.train(examples[:12]).fingerprint


def test_a_topic_that_drops_out_is_named(examples, caplog):
    model = phanloai.train([*examples[:12], (ENGLISH, "tin-anh"), ("", examples[0][1])])
    assert caplog.messages[-1].endswith("were left out: tin-anh.")
    phanloai.update(model, [examples[0], ("", examples[6][1]), ("", "trống")])
    assert caplog.messages[-1].endswith("were left out: trống.")


@pytest.mark.parametrize("classes", [["a", "b"], [1, 2]])
@pytest.mark.parametrize("method", ["fit", "partial_fit"])
def test_the_estimator_takes_nulls_in_either_column(null, classes, method):
    estimator = phanloai.TopicClassifier()
    getattr(estimator, method)([null, "đội bóng", "lãi suất", "cầu thủ", "ngân hàng"], [*classes, *classes, null])
    assert [one.position for one in estimator.left_out_] == [0, 4]
    assert estimator.classes_.tolist() == classes
    assert estimator.predict([null, "lãi suất"]).tolist() == classes[::-1]
