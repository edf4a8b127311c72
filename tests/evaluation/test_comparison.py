import csv
import json
import random
import unicodedata
from collections import Counter
from dataclasses import asdict
from itertools import islice

import numpy as np
import pytest

import phanloai
from phanloai.classifiers import CLASSIFIERS
from phanloai.errors import InputError, OutputError, SettingsError
from phanloai.evaluation import trials
from phanloai.evaluation.comparison import compare
from phanloai.evaluation.evaluate import evaluate
from phanloai.evaluation.grid import AXES, make_grid
from phanloai.evaluation.results import MEASURES
from phanloai.evaluation.splits import cross_validation, read_labelled
from phanloai.settings import CHOICES, Settings
from phanloai.sources.article import Article
from phanloai.sources.corpus import read_corpus
from phanloai.text.spelling import strip_diacritics


@pytest.fixture(scope="module")
def examples(sample):
    return [(article.full_text, article.label) for article in read_corpus([str(sample)])]


def timeless(rows):
    return [{name: value for name, value in row.items() if not name.endswith("seconds")} for row in rows]


def trained_and_evaluated(row, training, test):
    model = phanloai.train(training, Settings(**{axis: row[axis] for axis in AXES}, calibrate=False))
    return len(model.terms), evaluate(model, [Article(0, text, label=label) for text, label in test]).scores


@pytest.mark.parametrize(
    "axes",
    [
        {"classifier": CHOICES["classifier"], "features": [150, "all"], "keep": ["all", "nouns"]},
        {"select": CHOICES["select"], "features": [200, 10**6]},
        {"unit": CHOICES["unit"], "bigrams": [True, False], "weighting": CHOICES["weighting"], "smoothing": 0.5},
    ],
)
def test_a_row_is_what_train_and_evaluate_give(sentences, axes):
    training, test = sentences[::2], sentences[1::2]
    test += [
        (unicodedata.normalize("NFD", text).encode("ascii", "ignore").decode(), label) for text, label in test[::5]
    ]
    test += [("", "xe"), ("The bank has cut its rates again this year", "xe"), (test[0][0], "Thể Thao"), ("xe", "new")]
    rows = compare(training, test, **axes).rows
    assert len({row["macro_f1"] for row in rows}) > 4
    for row in rows:
        features, scores = trained_and_evaluated(row, training, test)
        assert (row["features_kept"], row["no_topic"]) == (features, scores.no_topic)
        assert [row[name] for name in MEASURES] == pytest.approx([getattr(scores, name) for name in MEASURES])


def test_a_cross_validated_row_is_the_mean_and_spread_of_its_folds(sentences):
    comparison = compare(sentences, features=300, folds=3, seed=7)
    (row,), pairs = comparison.rows, np.array(sentences, object)
    folds = cross_validation(read_labelled(sentences, with_tags=False), 3, 7).folds
    scores = [trained_and_evaluated(row, pairs[fold.training], pairs[fold.held_out])[1].macro_f1 for fold in folds]
    assert (row["macro_f1"], row["macro_f1_sd"]) == pytest.approx((np.mean(scores), np.std(scores, ddof=1)))
    assert [detail["f1"] for detail in comparison.details if detail["topic"] is None] == pytest.approx(scores)
    assert json.loads(json.dumps(asdict(comparison)))["best"]["row"] == row


def test_shuffled_labels_score_at_chance_even_with_copies(sentences):
    labels = ["a", "b"] * (len(sentences) // 2)
    random.Random(0).shuffle(labels)
    shuffled = [(text, label) for (text, _), label in zip(sentences, labels, strict=False)]
    copies = [(f"  {text.upper()} (!)", label) for text, label in shuffled]
    axes = {"select": CHOICES["select"], "features": 300, "classifier": ["multinomial-nb", "rocchio"]}
    for row in compare(shuffled + copies, **axes).rows:
        assert 0.4 < row["micro_precision"] < 0.6 or row["select"] == "mi"  # which leaves few articles a known word
        assert row["accuracy"] < 0.6
    leaked = compare(shuffled, copies, select="chi2", features=1000, classifier="multinomial-nb")
    assert leaked.rows[0]["accuracy"] > 0.8
    assert leaked.overlap == len(copies)


def test_folds_are_stratified_and_depend_on_the_seed_alone(sentences):
    def held_out(pairs, seed):
        folds = cross_validation(read_labelled(pairs, with_tags=False), 4, seed).folds
        return [sorted(pairs[row] for row in fold.held_out) for fold in folds]

    folds = held_out(sentences, 0)
    assert sorted(pair for fold in folds for pair in fold) == sorted(sentences)
    for topic, size in Counter(label for _, label in sentences).items():
        assert all(abs(sum(label == topic for _, label in fold) - size / 4) < 1 for fold in folds)
    assert folds == held_out(sentences[::-1], 0) != held_out(sentences, 1)


def test_folds_held_in_memory_one_at_a_time_give_the_same_rows(examples, monkeypatch):
    together = compare(examples, features=[50, 500]).rows
    monkeypatch.setattr(trials, "_TOKENS_AT_ONCE", 1)
    assert timeless(compare(examples, features=[50, 500]).rows) == timeless(together)


def test_a_row_does_not_depend_on_the_settings_that_it_shares_work_with(sentences, monkeypatch):
    monkeypatch.setenv("PHANLOAI_THREADS", "6")
    together = compare(sentences, select=["chi2", "tf"], features=[90, "all"], smoothing=[0.1, 1], folds=3)
    for row, words in zip(together.rows, together.words, strict=True):
        alone = compare(sentences, folds=3, **{axis: row[axis] for axis in AXES})
        assert [alone.rows[0][name] for name in MEASURES] == [row[name] for name in MEASURES]
        assert alone.words == [words]


@pytest.mark.parametrize("accented_in_training", [0, 20])
def test_a_corpus_without_diacritics_scores_as_its_model_does_on_text_with_them(sentences, accented_in_training):
    training, test = sentences[::2], sentences[1::2]
    training[accented_in_training:] = [
        (strip_diacritics(text), label) for text, label in training[accented_in_training:]
    ]
    model_row, baseline_row = compare(training, test, classifier=["weighted-nb", "rocchio"]).rows
    assert model_row["accuracy"] == trained_and_evaluated(model_row, training, test)[1].accuracy > 0.5
    assert baseline_row["accuracy"] > 0.4


def test_beside_a_filter_keep_all_has_no_stop_words_and_its_command_says_so():
    every, content = make_grid({"keep": ["all", "content"]}, ["học sinh"])
    (alone,) = make_grid({"keep": "all"}, ["học sinh"])
    assert [one.settings.stopwords for one in (every, content, alone)] == [(), ("học_sinh",), ("học_sinh",)]
    assert ["--stopwords f" in one.train_command("m", [], "f") for one in (every, content, alone)] == [
        False,
        True,
        True,
    ]


def test_baselines_learn_repeat_and_are_not_recommended_over_a_model(examples):
    baselines = [name for name, spec in CLASSIFIERS.items() if spec.is_baseline]
    axes = {"classifier": [*baselines, "bernoulli-nb"], "smoothing": 100, "features": 400, "folds": 2}
    comparison = compare(examples, **axes)
    assert all(row["accuracy"] > 2 / 13 for row in comparison.rows[:4])
    assert timeless(comparison.rows) == timeless(compare(examples, **axes).rows)
    assert comparison.best.row["classifier"] == "bernoulli-nb"
    assert "cannot be saved" in comparison.cautions[-1]
    assert compare(examples, classifier="knn").best.command is None


def test_the_smallest_is_the_first_that_is_not_significantly_worse(sentences):
    comparison = compare(sentences, features=[10, 100, 3_000, 4_000, "all"])
    smaller = [row for row in comparison.rows if row["features_kept"] < comparison.smallest.row["features_kept"]]
    assert comparison.best.row["macro_f1"] == max(row["macro_f1"] for row in comparison.rows)
    assert len(smaller) >= 2
    assert max(row["p_value"] for row in smaller) < 0.05 <= comparison.smallest.row["p_value"]
    assert comparison.best.mistakes
    assert all(sentences[one.id][1] == one.label != one.predicted for one in comparison.best.mistakes)


def test_ctrl_c_keeps_the_finished_rows(examples, tmp_path):
    def interrupting(work, description, total):
        yield from islice(work, 12)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        compare(examples, features=[50, 100, 200, 400], output=tmp_path, progress=interrupting)
    rows = csv.DictReader((tmp_path / "results.csv").read_text("utf-8-sig").splitlines())
    assert [row["features"] for row in rows] == ["50", "100"]
    assert "stopped after 2 of 4" in (tmp_path / "report.html").read_text("utf-8")


def test_the_grid_has_no_repeats():
    assert len(make_grid({})) == 120
    assert len(make_grid({"select": "chi2"})) == 5
    assert len(make_grid({"classifier": ["linear-svm", "knn", "multinomial-nb"], "smoothing": [0.1, 1, 1]})) == 4
    assert len(make_grid({"classifier": ["bernoulli-nb", "complement-nb"], "weighting": ["counts", "tfidf"]})) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"select": ["ig", "chi"]}, "Choose from: tf, df, chi2"),
        ({"classifier": "svm"}, "linear-svm, knn"),
        ({"selection": "ig"}, "Choose from: keep, select"),
        ({"features": [0]}, "above 0"),
        ({"features": []}, "no value"),
        ({"features": range(1, 9_999)}, "limit"),
        ({"folds": 1}, "2 or more"),
        ({"folds": 3, "test": []}, "Give one"),
        ({"seed": -1}, "seed"),
    ],
)
def test_a_wrong_setting_is_refused_before_anything_is_read(options, message):
    with pytest.raises(SettingsError, match=message):
        compare("no such folder", **options)


def test_a_corpus_that_cannot_be_split_is_refused(examples, sample):
    with pytest.raises(InputError, match=r"rare has 2\..*--folds 2"):
        compare(examples + [("Mưa lớn", "rare"), ("Nắng to", "rare")] * 5)
    with pytest.raises(InputError, match="only one topic"):
        compare(examples[:6])
    with pytest.raises(InputError, match="None of the test labels"):
        compare(examples, [("Mưa lớn", "weather")])
    with pytest.raises(OutputError, match="become part of"):
        compare(sample, output=sample / "results")


def test_empty_cells_of_a_data_frame_are_no_topic_and_no_text(examples):
    holed = [*examples, *((text, label) for text, _ in examples[:4] for label in (None, np.nan)), (np.nan, "xe")]
    articles = read_labelled(holed, with_tags=False)
    assert articles.labels.tolist() == [*(label for _, label in examples), "xe"]


@pytest.mark.parametrize("corpus", [["text", "label"], [{"text": "xe", "label": "xe"}], [(3, "xe")]])
def test_what_is_no_pair_is_refused(corpus):
    with pytest.raises(InputError, match=r"\(text, label\)"):
        compare(corpus)
