"""One text on its way through a model, for showing to people. Each stage is read off the path that predicts."""

from itertools import pairwise
from typing import Literal, NamedTuple

from phanloai.features.corpus import find_tokens
from phanloai.features.counting import all_terms
from phanloai.features.filtering import TermRule
from phanloai.model.model import Model
from phanloai.model.prediction import Prediction
from phanloai.model.predictor import probabilities
from phanloai.text.batch import code_points, to_string
from phanloai.text.keys import keys_of
from phanloai.text.language import UNACCENTED
from phanloai.text.lexicon import load_alphabet, load_lexicon
from phanloai.text.spelling import strip_diacritics
from phanloai.text.tokens import LEXICAL, NOUN

Role = Literal["symbol", "stop", "dropped", "kept"]


class Word(NamedTuple):
    """A word as it was written, and what the model's filter made of it."""

    gap: str
    """What lies between it and the word before."""
    text: str
    role: Role
    """A symbol is punctuation, a number or an address. A word is dropped for being no noun."""
    is_noun: bool
    is_deciding: bool


class Stages(NamedTuple):
    words: list[Word]
    length: int
    """How many words the whole text has."""
    features: list[tuple[str, float]]
    """The terms that the model knows, with their weighted counts, heaviest first."""
    scores: list[tuple[str, float]]
    """Every topic's probability, highest first. Empty where the text gets no topic."""
    prediction: Prediction


def stages(model: Model, text: str, most_words: int | None = None) -> Stages:
    """The whole text is scored; `most_words` cuts only `words`."""
    batch, unaccented = model.predictor.score([text], keep_terms=True), model.parameters.constants.unaccented
    (prediction,) = model.classify([text], explain=True)
    characters, bounds = code_points([text], unaccented=unaccented)
    keys, flags, spans, lengths, languages, cleaned = find_tokens(characters, bounds, load_lexicon(), True)
    rule, written = model.predictor.kernel_model.rule, to_string(cleaned)
    if unaccented:
        written = _with_diacritics(written, text, spans[len(keys) - 1, 1] if len(keys) else 0)

    def terms(chosen: TermRule) -> list[tuple[int, int, int]]:
        found = all_terms(keys, flags, lengths * 0, lengths, languages, chosen)[:3]
        return list(zip(*(part.tolist() for part in found), strict=True))

    spelt = [one.word.replace("_", " ") for one in prediction.evidence]
    decisive = set(keys_of(spelt, load_alphabet("unaccented" if languages[0] == UNACCENTED else "folded")).tolist())
    found = terms(rule)
    deciding = {place for key, start, stop in found if key in decisive for place in range(start, stop)}
    kept = {start for _, start, _ in found}
    content = {start for _, start, _ in terms(rule._replace(required=LEXICAL, bigrams=False))}

    token_flags, places = flags.tolist(), spans[: len(flags)].tolist()
    starts = [place for place, mark in enumerate(token_flags) if not (place and mark & rule.joined)]
    words, done = [], 0
    for first, following in pairwise([*starts, len(token_flags)][: most_words and most_words + 1]):
        start, end, mark = places[first][0], places[following - 1][1], token_flags[first]
        role = _role(bool(mark & LEXICAL), first in content, first in kept)
        words.append(Word(written[done:start], written[start:end], role, bool(mark & NOUN), first in deciding))
        done = end

    spellings = model.parameters.features.vocabulary.terms_as_found(bool(languages[0] == UNACCENTED))
    counts = zip(batch.columns[: batch.known[0]].tolist(), batch.values[: batch.known[0]].tolist(), strict=True)
    features = [(spellings[column], value) for column, value in counts if spellings[column]]
    scores = zip(model.topics, probabilities(batch)[0].tolist(), strict=True) if prediction.topic else ()
    ranked = (sorted(pairs, key=lambda pair: -pair[1]) for pairs in (features, scores))
    return Stages(words, len(starts), next(ranked), next(ranked), prediction)


def _with_diacritics(stripped: str, text: str, end: int) -> str:
    """The text as it was written, if its letters are where those of `stripped` are, up to `end`."""
    written = to_string(find_tokens(*code_points([text]), load_lexicon(), False)[-1])[:end]
    return written if strip_diacritics(written) == stripped[:end] else stripped


def _role(is_lexical: bool, is_content: bool, is_kept: bool) -> Role:
    return "kept" if is_kept else "dropped" if is_content else "stop" if is_lexical else "symbol"
