"""The step of the scoring kernel that finds a text's subjects, and the tables that it reads."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phanloai.features.filtering import TermRule, Terms, find_terms, term_rule
from phanloai.features.phrases import find_phrases, phrase_table, strip_keys
from phanloai.features.term_frequency import count_columns
from phanloai.features.weighting import weigh_by_length
from phanloai.model.prediction import Evidence, SubjectEvidence
from phanloai.model.subject import Subject
from phanloai.settings import Settings
from phanloai.strings import tidy
from phanloai.text.hash_table import find, number_keys
from phanloai.text.jit import Array, shared_step, unsigned
from phanloai.text.keys import keys_of_lines
from phanloai.text.language import UNACCENTED
from phanloai.text.lexicon import load_alphabet
from phanloai.text.spelling import strip_diacritics
from phanloai.text.tokens import Tokens

TERM_SETTINGS = Settings(keep="all", bigrams=True, lead=True)
LEAD_COUNTS = (5, *[4] * 5, *[3] * 10, *[2] * 30, 1)
"""With `weigh_by_length`, these say what a stored subject's weights mean. They never change."""

_PHRASE_WEIGHT = 1e9
_MOST_SHOWN_WEIGHT = 10.0
_SHOWN_TERMS = 5


class SubjectTables(NamedTuple):
    """Subjects as the kernel reads them. The learnt terms have the first columns, and the phrases the rest."""

    rule: TermRule
    terms: tuple[Array, Array]
    """A term's key → its column, by the text's language: VIETNAMESE or UNACCENTED."""
    accented_phrases: Array
    unaccented_phrases: Array
    unaccented_alphabet: Array
    has: tuple[bool, bool, bool]
    """Whether there are any terms, accented phrases and unaccented phrases."""
    bounds: Array
    subjects: Array
    weights: Array
    """Column c adds weights[bounds[c]:bounds[c + 1]] to the scores of those `subjects`."""


class SubjectScores(NamedTuple):
    scores: Array
    """[text, subject], without the biases."""
    bounds: Array
    columns: Array
    values: Array
    """If the terms are kept, text i has bounds[i]:bounds[i + 1] of `columns` and of these, their weighted counts."""


class SubjectScorer:
    """A model's subjects. With `unaccented`, the model strips the diacritics from what it reads."""

    def __init__(self, subjects: Sequence[Subject], unaccented: bool) -> None:
        self.labels = [subject.label for subject in subjects]
        self._biases = np.array([subject.bias for subject in subjects], np.float32)
        terms = list(dict.fromkeys(term for subject in subjects for term in subject.weights))
        as_read = (lambda phrase: strip_diacritics(tidy(phrase))) if unaccented else tidy
        phrases = dict.fromkeys(as_read(phrase) for subject in subjects for phrase in subject.phrases)
        accented = [phrase for phrase in phrases if phrase != strip_diacritics(phrase)]
        plain = [phrase for phrase in phrases if phrase == strip_diacritics(phrase)]
        accented_table, accented_columns = phrase_table(accented, len(terms))
        plain_table, plain_columns = phrase_table(plain, len(terms) + len(accented))
        self.spellings = [*terms, *accented, *plain]
        term_column = {term: column for column, term in enumerate(terms)}
        phrase_column = dict(zip([*accented, *plain], [*accented_columns, *plain_columns], strict=True))
        self._weights = [
            {term_column[term]: weight for term, weight in subject.weights.items()}
            | {int(phrase_column[as_read(phrase)]): _PHRASE_WEIGHT for phrase in subject.phrases}
            for subject in subjects
        ]
        self.tables = SubjectTables(
            term_rule(TERM_SETTINGS.resolved(), LEAD_COUNTS),
            (_term_table(terms, "folded"), _term_table(terms, "unaccented")),
            accented_table,
            plain_table,
            load_alphabet("unaccented"),
            (bool(terms), bool(accented), bool(plain)),
            *_by_column(self._weights, len(self.spellings)),
        )

    def room(self, bounds: Array, keep_terms: bool) -> SubjectScores:
        """For the batch whose texts have these `bounds`."""
        texts = len(bounds) - 1
        most = min(len(self.spellings), 4 * (int(np.diff(bounds).max(initial=0)) + 2))
        size = 1 + most * (texts if keep_terms else 1)
        scores, ends = np.zeros((texts, len(self.labels)), np.float32), np.zeros(texts + 1, np.int64)
        return SubjectScores(scores, ends, np.empty(size, np.int32), np.empty(size, np.float32))

    def found(self, batch: SubjectScores, explain: bool) -> dict[int, tuple[list[str], list[SubjectEvidence]]]:
        """For each text that has subjects, their labels and, to `explain` them, their evidence."""
        found: dict[int, tuple[list[str], list[SubjectEvidence]]] = {}
        for text, subject in np.argwhere(batch.scores + self._biases > 0).tolist():
            labels, evidence = found.setdefault(text, ([], []))
            labels.append(self.labels[subject])
            if explain:
                evidence.append(self._evidence(batch, text, subject))
        return found

    def _evidence(self, batch: SubjectScores, text: int, subject: int) -> SubjectEvidence:
        own, weights = slice(*batch.bounds[text : text + 2]), self._weights[subject]
        held = zip(batch.columns[own].tolist(), batch.values[own].tolist(), strict=True)
        gains = sorted(((value * weights[one], one) for one, value in held if weights.get(one, 0) > 0), reverse=True)
        words = (Evidence(self.spellings[one], min(gain, _MOST_SHOWN_WEIGHT)) for gain, one in gains[:_SHOWN_TERMS])
        log_odds = float(batch.scores[text, subject] + self._biases[subject])
        return SubjectEvidence(self.labels[subject], float(1 / (1 + np.exp(-log_odds))), tuple(words))


def _term_table(terms: list[str], way: str) -> Array:
    """Of terms that are spelt alike without their diacritics, the first has the key."""
    _, firsts, table = number_keys(keys_of_lines("".join(f"{term}\n" for term in terms), load_alphabet(way)))
    table["value"] = np.append(firsts, 0)[table["value"]]
    return table


def _by_column(weights: list[dict[int, float]], width: int) -> tuple[Array, Array, Array]:
    columns = np.array([column for own in weights for column in own], np.int64)
    subjects = np.repeat(np.arange(len(weights), dtype=np.int32), [len(own) for own in weights])
    values = np.array([value for own in weights for value in own.values()], np.float32)
    order = np.argsort(columns, kind="stable")
    return np.searchsorted(columns[order], np.arange(width + 1)), subjects[order], values[order]


@shared_step
def score_subjects(
    tokens: Tokens,
    length: int,
    language: int,
    tables: SubjectTables,
    seen: Array,
    terms: Terms,
    batch: SubjectScores,
    text: int,
) -> int:
    """Add up one text's scores, and give how many terms it put into the batch from `batch.bounds[text]` on.

    Phrases are found in any language. The keys of `terms` are free for other use once their columns are known.
    """
    keys, count = tokens.key[:length], 0
    if tables.has[0] and language <= UNACCENTED:
        for term in range(find_terms(keys, tokens.flags[:length], language, tables.rule, terms)):
            terms.start[count], terms.column[count] = (
                terms.start[term],
                find(tables.terms[language], terms.key[term], -1),
            )
            count += terms.column[count] >= 0
    if tables.has[1]:
        count = find_phrases(keys, tables.accented_phrases, terms, count)
    if tables.has[2]:
        strip_keys(tokens, length, tables.unaccented_alphabet, terms.key)
        count = find_phrases(terms.key[:length], tables.unaccented_phrases, terms, count)
    columns, values = batch.columns[batch.bounds[text] :], batch.values[batch.bounds[text] :]
    known = count_columns(terms, count, tables.rule, seen, columns, values)
    weigh_by_length(values[:known], length)
    for place in range(known):
        for entry in range(tables.bounds[columns[place]], tables.bounds[columns[place] + 1]):
            batch.scores[text, tables.subjects[unsigned(entry)]] += values[place] * tables.weights[unsigned(entry)]
    return known
