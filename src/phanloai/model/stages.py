"""One text on its way through a model, for showing to people. Each stage is read off the path that predicts."""

from itertools import pairwise
from typing import Literal, NamedTuple

from phanloai.features.corpus import find_tokens
from phanloai.features.index import all_terms
from phanloai.features.terms import TermRule
from phanloai.model.judge import Rows
from phanloai.model.model import Model
from phanloai.model.prediction import Prediction
from phanloai.text.batch import code_points, decode
from phanloai.text.keys import keys_of
from phanloai.text.language import WITHOUT_DIACRITICS
from phanloai.text.lexicon import load_alphabet, load_lexicon
from phanloai.text.tokens import LEXICAL, NOUN


class Word(NamedTuple):
    """A word as it was written, and what the model's filter made of it."""

    gap: str
    """What stands between it and the word before."""
    text: str
    fate: Literal["sign", "stop", "dropped", "kept"]
    """A sign is punctuation, a number or an address. A word is dropped for being no noun."""
    is_noun: bool
    is_deciding: bool


class Stages(NamedTuple):
    words: list[Word]
    length: int
    """How many words the whole text has."""
    features: list[tuple[str, float]]
    """The terms that the model knows, with their weighted counts, heaviest first."""
    scores: list[tuple[str, float]]
    """Every topic's probability, highest first. Empty where there is nothing to judge."""
    prediction: Prediction


def stages(model: Model, text: str, most_words: int | None = None) -> Stages:
    """The whole text is judged; `most_words` cuts only `words`."""
    (prediction,) = model.classify([text], explain=True)
    keys, flags, spans, lengths, verdicts, cleaned = find_tokens(*code_points([text]), load_lexicon(), True)
    is_bare = verdicts[0] == WITHOUT_DIACRITICS
    judge = model.bare_judge if is_bare else model.judge
    rule, written = judge.reckoning.rule, decode(cleaned)

    def terms(chosen: TermRule) -> list[tuple[int, int, int]]:
        found = all_terms(keys, flags, lengths * 0, lengths, verdicts, chosen)[:3]
        return list(zip(*(part.tolist() for part in found), strict=True))

    spelt = [one.word.replace("_", " ") for one in prediction.evidence]
    decisive = set(keys_of(spelt, load_alphabet("bare" if is_bare else "folded")).tolist())
    found = terms(rule)
    deciding = {place for key, start, stop in found if key in decisive for place in range(start, stop)}
    kept = {start for _, start, _ in found}
    content = {start for _, start, _ in terms(rule._replace(required=LEXICAL, bigrams=False))}

    marks, places = flags.tolist(), spans[: len(flags)].tolist()
    starts = [place for place, mark in enumerate(marks) if not (place and mark & rule.joined)]
    words, done = [], 0
    for first, following in pairwise([*starts, len(marks)][: most_words and most_words + 1]):
        start, end, mark = places[first][0], places[following - 1][1], marks[first]
        fate = _fate(bool(mark & LEXICAL), first in content, first in kept)
        words.append(Word(written[done:start], written[start:end], fate, bool(mark & NOUN), first in deciding))
        done = end

    rows = Rows(*judge.read([text], keep_rows=True)[-2:])
    features = zip(map(judge.vocabulary.terms.__getitem__, rows.columns.tolist()), rows.values.tolist(), strict=True)
    scores = zip(model.topics, model.probabilities([text])[0].tolist(), strict=True) if prediction.topic else ()
    ranked = (sorted(pairs, key=lambda pair: -pair[1]) for pairs in (features, scores))
    return Stages(words, len(starts), next(ranked), next(ranked), prediction)


def _fate(is_lexical: bool, is_content: bool, is_kept: bool) -> Literal["sign", "stop", "dropped", "kept"]:
    return "kept" if is_kept else "dropped" if is_content else "stop" if is_lexical else "sign"
