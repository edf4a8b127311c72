import json
import math
import re
import unicodedata
import zipfile

import numpy as np
import pytest
from scipy.special import logit

import phanloai
from phanloai.definitions.pool import Pool
from phanloai.errors import ModelError
from phanloai.model.subject import Subject
from phanloai.text.spelling import strip_diacritics


def watching(*phrases, model=None):
    return (model or phanloai.load()).with_subjects(Subject(one, one, (one,)) for one in phrases)


@pytest.mark.parametrize(
    ("phrase", "text", "matches"),
    [
        ("Hoà Phát", "Cổ phiếu HÒA PHÁT tăng", True),
        ("Hòa Phát", unicodedata.normalize("NFD", "Tập đoàn Hòa  Phát lãi"), True),
        ("Hòa Phát", "Nói về văn hóa. Phát biểu này hay", False),
        ("Hòa Phát", "Hai đội hòa\nPhát biểu sau trận", False),
        ("Hoa Phat", "Tập đoàn Hòa Phát lãi", True),
        ("bão", "Tờ báo này đưa tin", False),
        ("VCB", "Mã được mua nhiều là (VCB), rồi đến VCB.", True),
        ("VCB", "Quỹ VCBF mua vào", False),
        ("TP HCM", "Mưa lớn ở TP.HCM chiều nay", True),
        ("VN-Index", "Chỉ số VN-Index giảm", True),
        ("1,5 tỷ", "Căn hộ giá 1,5 tỷ đồng", True),
        ("5 tỷ", "Căn hộ giá 1,5 tỷ đồng", False),
        ("hàng không", "Ngân hàng không tăng lãi", True),
        ("Vietcombank", "Vietcombank reports a profit for the whole of the year", True),
    ],
)
def test_phrases(phrase, text, matches):
    assert watching(phrase).classify([text])[0].subjects == (phrase,) * matches


def test_a_phrase_joins_what_was_learnt_and_explains_itself():
    subjects = [
        Subject("a", "A", ("thép OR sắt, giá -vàng", "qzxwv")),
        Subject("b", "B", ("bóng đá",), {"cầu_thủ": 90.0}),
        Subject("c", "C", (), {"cầu_thủ": 90.0}),
    ]
    texts = ["Cầu thủ bóng đá hỏi giá thép", None, "Giá vàng và giá sắt"]
    found, *others = phanloai.load().with_subjects(subjects).classify(texts, explain=True)
    assert found.subjects == ("a", "b", "c") and not any(one.subjects for one in others)
    words = [[word for word, _ in one.evidence] for one in found.subject_evidence]
    assert words == [["thép OR sắt, giá -vàng"], ["bóng đá", "cầu_thủ"], ["cầu_thủ"]]


def test_a_model_of_unaccented_text_finds_accented_phrases(examples):
    model = phanloai.train((strip_diacritics(text), topic) for text, topic in examples)
    assert watching("Hòa Phát", model=model).classify(["Tập đoàn Hòa Phát lãi"])[0].subjects == ("Hòa Phát",)


def test_the_score_is_the_documented_sum():
    subject = Subject("b", "Bóng đá", (), {"bóng_đá": 9.0, "cầu_thủ trẻ": 3.0, "lãi_suất": -2.0}, -1.0)
    text = ", " * 60 + "bóng đá có cầu thủ trẻ, bóng đá có lãi suất"
    ((label, confidence, evidence),) = (
        phanloai.load().with_subjects([subject]).classify([text], explain=True)[0].subject_evidence
    )
    gains = [weight * (1 + math.log(count)) / math.sqrt(72 + 20) for weight, count in ((9, 2), (3, 1), (-2, 1))]
    assert (label, confidence) == ("b", pytest.approx(1 / (1 + math.exp(1 - sum(gains)))))
    assert evidence == (("bóng_đá", pytest.approx(gains[0])), ("cầu_thủ trẻ", pytest.approx(gains[1])))


def test_terms_are_counted_as_learning_counted_them(examples):
    pool = Pool(text + " AI là ai" for text, _ in examples)
    weights = np.random.default_rng(0).normal(size=(3, len(pool.terms))) * [[1], [1], [0]] / 10
    subjects = [
        Subject(str(n), "", (), dict(zip(pool.terms, own.tolist(), strict=True)), 5) for n, own in enumerate(weights)
    ]
    predictions = phanloai.load().with_subjects(subjects).classify(pool.texts, explain=True)
    confidences = [[one.confidence for one in prediction.subject_evidence] for prediction in predictions]
    assert "AI" in pool.terms and logit(confidences) == pytest.approx(5 + pool.values @ weights.T, abs=0.05)


def test_an_acronym_counts_only_in_capitals():
    model = phanloai.load().with_subjects([Subject("ai", "AI", (), {"AI": 9.0})])
    texts = ["Dùng AI để viết báo cáo", "Ai là người viết báo cáo", "", "Báo cáo này do AI"]
    assert [one.subjects for one in model.classify(texts)] == [("ai",), (), (), ("ai",)]
    assert [model.classify([text])[0].subjects for text in texts] == [("ai",), (), (), ("ai",)]


def test_without_diacritics_each_subject_keeps_its_terms_and_a_lone_syllable_counts_half():
    storm, press = Subject("a", "A", (), {"bão": 40.0, "báo": -40.0}), Subject("b", "B", (), {"báo": 20.0})
    text = ", " * 60 + "nguoi dan mien trung dang noi ve bao"
    (prediction,) = phanloai.load().with_subjects([storm, press]).classify([text], explain=True)
    scale = 2 * math.sqrt(68 + 20)
    assert [one.evidence for one in prediction.subject_evidence] == [
        (("bão", pytest.approx(40 / scale)),),
        (("báo", pytest.approx(20 / scale)),),
    ]


@pytest.mark.parametrize("change", [{"phrases": [" "]}, {"weights": {"a\nb": 1}}, {"bias": 1e30}, {"label": 3}])
def test_a_damaged_subject_is_refused(examples, tmp_path, change):
    watching("VCB", model=phanloai.train(examples)).save(tmp_path / "a")
    with zipfile.ZipFile(tmp_path / "a") as source, zipfile.ZipFile(tmp_path / "b", "w") as copy:
        header = json.loads(source.read("model.json"))
        header["subjects"][0] |= change
        for name in source.namelist():
            copy.writestr(name, json.dumps(header) if name == "model.json" else source.read(name))
    with pytest.raises(ModelError, match=re.escape("is damaged")):
        phanloai.load(tmp_path / "b")
