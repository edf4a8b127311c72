"""The one way from texts to scores and predictions, for `classify`, `evaluate`, `compare`, calibration and the web."""

# `zip` is slower with any keyword, which would show in a call for one text.
# ruff: noqa: B905

from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import TYPE_CHECKING, Any

import numpy as np

from phanloai.features.corpus import SegmentedCorpus
from phanloai.features.filtering import make_terms, most_terms, term_rule
from phanloai.features.term_frequency import Tally
from phanloai.features.vocabulary import Vocabulary
from phanloai.features.weighting import inverse_frequency
from phanloai.model.explanation import evidence
from phanloai.model.parameters import Constants, Parameters, lexicon_of, make_classifier
from phanloai.model.prediction import Alternative, Prediction
from phanloai.model.scoring import BatchScores, KernelModel, SharedCounts, make_scores, score_texts
from phanloai.model.subject_phrases import SubjectPhrases
from phanloai.model.subject_scoring import SubjectScorer
from phanloai.reasons import Reason, ReasonCode
from phanloai.settings import CHOICES, Settings
from phanloai.text.analysis import analyse, no_tokens
from phanloai.text.batch import code_points
from phanloai.text.first_run import preparing_analysis
from phanloai.text.hash_table import index_keys, look_up, number_keys
from phanloai.text.jit import Array, new_tuple, specialised
from phanloai.text.language import REASONS, UNACCENTED, VIETNAMESE
from phanloai.text.symbols import join_symbols
from phanloai.text.tokens import NOUN, TextArrays, TokenBatch

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

_NO_TOPIC = {
    language: Prediction(None, None, (), str(Reason(code)))
    for language, code in (dict.fromkeys((VIETNAMESE, UNACCENTED), ReasonCode.NO_KNOWN_WORDS) | REASONS).items()
}
_NO_COUNTS = SharedCounts(*(np.zeros(0, kind) for kind in (np.int32, np.int32, np.float32, np.int32)))

_Column = Iterable[tuple[Any, ...]]
"""One field of each text's prediction."""
_ALTERNATIVE, _PREDICTION, _NONE, _EMPTY = repeat(Alternative), repeat(Prediction), repeat(None), repeat(())


class Predictor:
    """Threads may share it."""

    def __init__(self, settings: Settings, parameters: Parameters) -> None:
        self._labels, self._vocabulary = np.array(parameters.topics, object), parameters.features.vocabulary
        self._unaccented, self._seen = parameters.constants.unaccented, Tally(len(self._vocabulary))
        with preparing_analysis():
            self.kernel_model = _kernel_model(settings, parameters)
            self._subjects = SubjectScorer(parameters.subjects)
            self._score_texts = specialised(score_texts, *self._arguments(no_tokens().arrays, 0, _NO_COUNTS, False))
        self.lexicon, self._phrases = lexicon_of(settings, parameters.constants), SubjectPhrases(parameters.subjects)
        if self.kernel_model.of_short_texts:  # whether it refuses a foreign text depends on these
            self._ready_for(np.array([UNACCENTED]))

    def predict(self, texts: list[str], explain: bool = False) -> list[Prediction]:
        tokens = self._analyse(texts)
        subjects: _Column = _EMPTY
        subject_evidence: _Column = _EMPTY
        if self._subjects.labels:
            scores = self._subjects.score(tokens, explain)
            subjects = self._subjects.found(scores)
            if explain:
                subject_evidence = [its and self._subjects.evidence(scores, text) for text, its in enumerate(subjects)]
        predictions = self.predictions(self._score_tokens(tokens, explain), explain, subjects, subject_evidence)
        self._phrases.add_to(predictions, texts, explain)
        return predictions

    def score(self, texts: list[str], keep_terms: bool = False) -> BatchScores:
        """Score raw texts."""
        return self._score_tokens(self._analyse(texts), keep_terms)

    def _analyse(self, texts: list[str]) -> TokenBatch:
        with_tags = self.kernel_model.rule.required & NOUN != 0
        return analyse(*code_points(texts, unaccented=self._unaccented), self.lexicon, with_tags=with_tags)

    def _score_tokens(self, tokens: TokenBatch, keep_terms: bool) -> BatchScores:
        if self.kernel_model.of_short_texts:
            join_symbols(tokens, self.lexicon.alphabet)
        arguments = self._arguments(tokens.arrays, tokens.room(keep_terms), _NO_COUNTS, bool(keep_terms))
        self._score_texts(*arguments)
        return arguments[-1]

    def _arguments(self, texts: TextArrays, tokens: int, shared: SharedCounts, keep: bool) -> tuple[Any, ...]:
        """The arguments of `score_texts`, with room for the terms of this many tokens."""
        model = self._ready_for(texts.languages)
        size = most_terms(tokens, model.rule)
        batch = make_scores(texts.languages, len(self._labels), size)
        return texts, shared, keep, model, self._seen.counts, make_terms(size), batch

    def score_segmented(
        self, corpus: SegmentedCorpus, counted: "tuple[csr_matrix, Vocabulary] | None" = None
    ) -> BatchScores:
        """Score texts that were segmented with the model's `unaccented`, and perhaps counted under its term rule."""
        assert corpus.unaccented == self._unaccented and (corpus.kind == "short") == self.kernel_model.of_short_texts
        shared = _NO_COUNTS
        if counted:
            counts, terms = counted
            columns = look_up(self._vocabulary.table, terms.keys, -1)
            shared = SharedCounts(counts.indptr, counts.indices, counts.data, columns)
        arguments = self._arguments(corpus.arrays._replace(languages=corpus.detected), corpus.longest, shared, False)
        score_texts(*arguments)
        return arguments[-1]

    def predictions(
        self, batch: BatchScores, explain: bool = False, subjects: _Column = _EMPTY, subject_evidence: _Column = _EMPTY
    ) -> list[Prediction]:
        """To `explain` them, the batch must have kept its terms."""
        # A column at a time, so that no Python code runs for each text.
        topics, shares = self._labels.take(batch.topics.T).tolist(), batch.probabilities.T.tolist()
        others = zip(*map(_alternatives, topics[1:], shares[1:]))
        words = evidence(self.kernel_model, batch, self._vocabulary) if explain else _EMPTY
        fields = zip(topics[0], shares[0], others, _NONE, words, subjects, subject_evidence)
        predictions = list(map(new_tuple, _PREDICTION, fields))
        if not all(shares[0]):
            for text in np.flatnonzero(batch.probabilities[:, 0] == 0).tolist():
                predictions[text] = new_tuple(
                    Prediction, _NO_TOPIC[batch.languages[text]][:-2] + predictions[text][-2:]
                )
        return predictions

    def _ready_for(self, languages: Array) -> KernelModel:
        """The weights for text without diacritics are made when the first such text comes."""
        model = self.kernel_model
        if model.tables[UNACCENTED] is model.tables[VIETNAMESE] and UNACCENTED in languages.tolist():
            self.kernel_model = model = _with_unaccented(model, self._vocabulary)
        return model


def _alternatives(topics: list[str], shares: list[float]) -> Iterator[Alternative]:
    return map(new_tuple, _ALTERNATIVE, zip(topics, shares))


def probabilities(batch: BatchScores) -> Array:
    """[text, topic], with a row of NaN for a text that has no known term."""
    odds = np.exp(batch.inverse_temperatures[:, None] * (batch.scores - batch.scores.max(axis=1, keepdims=True)))
    return np.where(batch.known[:, None] > 0, odds / odds.sum(axis=1, keepdims=True), np.nan)


def interpolate(known: Array, constants: Constants, at_knots: Array) -> Array:
    """For counts of known terms, a figure that is given at `calibration_terms`, linear in the count's logarithm."""
    return np.interp(np.log(np.maximum(known, 1)), np.log(constants.calibration_terms), at_knots)


def _kernel_model(settings: Settings, parameters: Parameters) -> KernelModel:
    """Until `_with_unaccented` is called, both halves of each pair are for text with diacritics."""
    constants, vocabulary = parameters.constants, parameters.features.vocabulary
    short_text_weights = make_classifier(settings, constants).short_text_weights(parameters.features.sums)
    known = np.maximum(np.arange(constants.short_text_terms if len(short_text_weights) else 0), 1)
    shares = constants.short_text_scale * (1 / known - 1 / constants.short_text_terms)
    logs = interpolate(np.arange(constants.calibration_terms[-1] + 1), constants, parameters.log_inverse_temperatures)
    return KernelModel(
        rule=term_rule(settings, constants.lead_counts, constants.stop_phrases),
        of_short_texts=settings.kind == "short",
        headline_tokens=constants.headline_tokens,
        tables=(vocabulary.table, vocabulary.table),
        weighting=CHOICES["weighting"].index(str(settings.weighting)),
        idf=(vocabulary.idf, vocabulary.idf),
        weights=(_read_only(parameters.weights),) * 2,
        bias=_read_only(parameters.bias),
        short_text_weights=(_read_only(short_text_weights),) * 2,
        short_text_shares=np.minimum(shares, constants.short_text_most),
        inverse_temperatures=np.exp(logs),
    )


def _read_only(array: Array) -> Array:
    """A view of one type for the kernels, whether the model was trained, loaded, or shared with a worker."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


def _with_unaccented(model: KernelModel, vocabulary: Vocabulary) -> KernelModel:
    """Terms that are spelt alike without their diacritics become one term, in the column of the commonest.

    It has the mean of their weights, each counted as often as training articles held it. Short texts
    often have a few diacritics among words without, so a model of those finds each term by its own spelling too.
    """
    groups, firsts, table = number_keys(unaccented_keys := vocabulary.unaccented_keys)
    table["value"], columns = firsts[table["value"]], firsts[groups]
    if model.of_short_texts:
        table = index_keys(np.concatenate([unaccented_keys, vocabulary.keys]))
        table["value"] = np.append(columns, np.arange(len(columns)))[table["value"]]
    frequency = np.bincount(columns, vocabulary.document_frequency, len(columns))
    is_merged = frequency == 0  # into another column
    frequency[is_merged] = vocabulary.document_frequency[is_merged]
    shares = (vocabulary.document_frequency / frequency[columns]).astype(np.float32)

    def with_means(weights: Array) -> tuple[Array, Array]:
        means = np.empty_like(weights)
        for topic in range(weights.shape[1] if len(weights) else 0):
            means[:, topic] = np.bincount(columns, weights[:, topic] * shares, len(columns))
        if model.of_short_texts and len(weights):
            means[is_merged] = weights[is_merged]
        return weights, _read_only(means)

    return model._replace(
        tables=(vocabulary.table, table),
        idf=(vocabulary.idf, inverse_frequency(np.minimum(frequency, vocabulary.articles), vocabulary.articles)),
        weights=with_means(model.weights[VIETNAMESE]),
        short_text_weights=with_means(model.short_text_weights[VIETNAMESE]),
    )
