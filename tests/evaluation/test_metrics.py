import json
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, confusion_matrix, precision_recall_fscore_support

from phanloai.errors import InputError
from phanloai.evaluation.figures import confusion_figure, save_figure
from phanloai.evaluation.metrics import NO_TOPIC, score, score_codes
from phanloai.topics import TopicRegistry

PAIRS = st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from([*"abce", None])), min_size=1)


@pytest.mark.filterwarnings("ignore:A single label")
@settings(max_examples=50)
@given(PAIRS)
def test_scores_equal_scikit_learns(pairs):
    scores = score(pairs)
    truth, predicted = [pair[0] for pair in pairs], [pair[1] or "none" for pair in pairs]
    labels = scores.confusion.labels

    def reference(over, average):
        return precision_recall_fscore_support(truth, predicted, labels=over, average=average, zero_division=0)

    assert scores.accuracy == pytest.approx(accuracy_score(truth, predicted))
    micro = scores.micro_precision, scores.micro_recall, scores.micro_f1
    macro = scores.macro_precision, scores.macro_recall, scores.macro_f1
    assert micro == pytest.approx(reference(labels, "micro")[:3])
    assert macro == pytest.approx(reference(sorted(set(truth)), "macro")[:3])
    for topic, expected in zip(scores.per_topic.values(), zip(*reference(labels, None), strict=True), strict=True):
        assert (topic.precision, topic.recall, topic.f1, topic.articles) == pytest.approx(expected)
    matrix = confusion_matrix(truth, predicted, labels=[*labels, "none"])[:-1]
    assert scores.confusion.matrix == matrix[:, :-1].tolist()
    assert scores.confusion.no_topic == matrix[:, -1].tolist()


@given(PAIRS)
def test_codes_give_the_same_plain_data(pairs):
    scores = score(pairs)
    labels = scores.confusion.labels
    codes = [[labels.index(label) if label else NO_TOPIC for label in side] for side in zip(*pairs, strict=True)]
    assert json.dumps(asdict(score_codes(*codes, labels))) == json.dumps(asdict(scores))


def test_nothing_to_score_is_an_error():
    with pytest.raises(InputError, match="nothing to score"):
        score([])


def test_a_label_for_every_row_is_refused_before_the_matrix_is_built():
    with pytest.raises(InputError, match="Check the label column"):
        score((str(row), "a") for row in range(100_000))


def test_the_figure_shows_names_counts_and_articles_without_a_topic(tmp_path):
    scores = score([("xe", "xe"), ("xe", "xe"), ("xe", None), ("$\\x$", "the-thao")])
    figure = confusion_figure(scores.confusion, TopicRegistry())
    axes = figure.axes[0]
    assert [tick.get_text() for tick in axes.get_yticklabels()] == ["$\\x$", "Xe"]
    assert [tick.get_text() for tick in axes.get_xticklabels()] == ["$\\x$", "Thể thao", "Xe", "(no topic)"]
    assert {text.get_position(): text.get_text() for text in axes.texts} == {(1, 0): "1", (2, 1): "2", (3, 1): "1"}
    save_figure(figure, tmp_path / "matrix.PNG")
    assert (tmp_path / "matrix.PNG").read_bytes().startswith(b"\x89PNG")
