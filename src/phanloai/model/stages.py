"""One text on its way through a model, for showing to people. Each stage is read off the path that predicts."""

import re
from itertools import pairwise
from typing import Literal, NamedTuple

from phanloai.features.filtering import TermRule, Terms, find_terms, make_terms, most_terms
from phanloai.model.model import Model
from phanloai.model.prediction import Prediction
from phanloai.model.predictor import probabilities
from phanloai.text.analysis import analyse
from phanloai.text.batch import code_points, to_string
from phanloai.text.jit import Array, in_place_kernel
from phanloai.text.keys import keys_of
from phanloai.text.language import UNACCENTED
from phanloai.text.lexicon import load_alphabet, load_lexicon
from phanloai.text.spelling import strip_diacritics
from phanloai.text.tokens import LEXICAL, NOUN

Role = Literal["symbol", "stop", "dropped", "kept"]
_EMOJI_GLUE = re.compile("[\u200d\ufe0f\U000e0020-\U000e007f]")


class Word(NamedTuple):
    """A word as it was written, and what the model's filter made of it."""

    gap: str
    """What lies between it and the word before."""
    text: str
    role: Role
    """A symbol is punctuation, a number or an address that is no term. A word is dropped for being no noun."""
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
    is_short, languages, lexicon = model.settings.kind == "short", batch.languages, model.predictor.lexicon
    tokens = analyse(*code_points([text], unaccented=unaccented), lexicon, with_tags=True, with_symbols=is_short)
    count, rule, written = tokens.bounds[1], model.predictor.kernel_model.rule, to_string(tokens.characters)
    if unaccented:
        written = _with_diacritics(written, text, tokens.end[count - 1] if count else 0)

    def terms(chosen: TermRule) -> list[tuple[int, int, int]]:
        found = make_terms(most_terms(count, chosen))
        total = _find_terms(tokens.key[:count], tokens.flags[:count], languages[0], chosen, found)
        return list(zip(*(part[:total].tolist() for part in found[:3]), strict=True))

    spelt = [one.word.replace("_", " ") for one in prediction.evidence]
    decisive = set(keys_of(spelt, load_alphabet("unaccented" if languages[0] == UNACCENTED else "folded")).tolist())
    found = terms(rule)
    deciding = {place for key, start, stop in found if key in decisive for place in range(start, stop)}
    words_alone = rule._replace(bigrams=False, both=False)
    kept = {start for _, start, _ in terms(words_alone)}
    content = {start for _, start, _ in terms(words_alone._replace(required=LEXICAL))}

    token_flags, token_starts, token_ends = (part[:count].tolist() for part in (tokens.flags, tokens.start, tokens.end))
    starts = [place for place, mark in enumerate(token_flags) if not (place and mark & rule.joined)]
    words, done, typed = [], 0, 0
    for first, following in pairwise([*starts, len(token_flags)][: most_words and most_words + 1]):
        start, end, mark = token_starts[first], token_ends[following - 1], token_flags[first]
        role = _role(bool(mark & LEXICAL), first in content, first in kept)
        if is_short and not written[end : end + 1].isspace():  # the token is without its repeats and its skin tone
            limit = token_starts[following] if following < count else len(written)
            end += len(written[end:limit].split()[0]) if limit > end else 0
        shown = written[start:end]
        if is_short and not mark & LEXICAL:
            shown, typed = _as_typed(shown, text, typed)
        words.append(Word(written[done:start], shown, role, bool(mark & NOUN), first in deciding))
        done = end

    spellings = model.parameters.features.vocabulary.terms_as_found(bool(languages[0] == UNACCENTED))
    counts = zip(batch.columns[: batch.known[0]].tolist(), batch.values[: batch.known[0]].tolist(), strict=True)
    features = [(spellings[column], value) for column, value in counts if spellings[column]]
    scores = zip(model.topics, probabilities(batch)[0].tolist(), strict=True) if prediction.topic else ()
    ranked = (sorted(pairs, key=lambda pair: -pair[1]) for pairs in (features, scores))
    return Stages(words, len(starts), next(ranked), next(ranked), prediction)


@in_place_kernel
def _find_terms(keys: Array, flags: Array, language: int, rule: TermRule, terms: Terms) -> int:
    return find_terms(keys, flags, language, rule, terms)


def _as_typed(symbol: str, text: str, start: int) -> tuple[str, int]:
    """A symbol with the invisible characters that make it one emoji, as `text` has it from `start` on, and its end."""
    if (first := text.find(symbol[0], start)) < 0 or symbol.isascii():
        return symbol, start
    end = first
    for character in symbol:
        if text[end : end + 1] != character:
            return symbol, start
        end += 1
        while _EMOJI_GLUE.match(text, end):
            end += 1
    return text[first:end], end


def _with_diacritics(stripped: str, text: str, end: int) -> str:
    """The text as it was written, if its letters are where those of `stripped` are, up to `end`."""
    written = to_string(analyse(*code_points([text]), load_lexicon()).characters)[:end]
    return written + stripped[end:] if strip_diacritics(written) == stripped[:end] else stripped


def _role(is_lexical: bool, is_content: bool, is_kept: bool) -> Role:
    return "kept" if is_kept else "dropped" if is_content else "stop" if is_lexical else "symbol"
