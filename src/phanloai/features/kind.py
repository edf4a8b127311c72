"""Telling which kind of text a corpus holds, from its length and its tone. docs/method.md gives the measurements."""

import functools
from typing import NamedTuple

import numpy as np

from phanloai.progress import log
from phanloai.settings import Settings
from phanloai.text.hash_table import index_keys, look_up
from phanloai.text.jit import Array
from phanloai.text.keys import keys_of
from phanloai.text.language import NO_WORDS, UNACCENTED
from phanloai.text.lexicon import load_alphabet
from phanloai.text.negation import NEGATIONS

_SHORT_TOKENS = 80
_REVIEW_TOKENS = 400
_PERSONAL_SHARE = 0.03
_PERSONAL_WORDS = (*NEGATIONS, "tôi", "mình", "tui", "em", "rất", "quá", "lắm", "hơi", "ạ", "nhé", "nha", "ok", "thì")
_PERSONAL_UNACCENTED = ("minh", "rat", "toi")
_LEAST_VIETNAMESE = 0.1


class Choice(NamedTuple):
    kind: str
    reason: str
    """Empty if the user gave the kind."""


def choose_kind(keys: list[Array], lengths: Array, languages: Array) -> Choice:
    """From the keys of a corpus's tokens, in parts, and each text's count of tokens and language."""
    if np.count_nonzero(languages <= UNACCENTED) < _LEAST_VIETNAMESE * np.count_nonzero(languages != NO_WORDS):
        return Choice("articles", "Few of the texts look like Vietnamese")
    tokens = lengths.sum() / max(np.count_nonzero(lengths), 1)
    length = f"The texts average {tokens:,.0f} syllables and symbols"
    if tokens <= _SHORT_TOKENS:
        return Choice("short", length)
    if tokens <= _REVIEW_TOKENS:
        personal = sum(np.count_nonzero(look_up(_personal_words(), part, -1) >= 0) for part in keys)
        if personal >= _PERSONAL_SHARE * lengths.sum():
            return Choice("short", f"{length}, and are as personal as reviews")
    return Choice("articles", length)


def report_choice(choice: Choice, settings: Settings) -> None:
    """Say which kind of text the corpus was taken for, why, and what follows from that under these settings."""
    if not choice.reason:
        return
    chosen = settings.resolved(choice.kind)
    kept = {"all": "every word counts", "content": "stop words are dropped", "nouns": "only nouns count"}
    effects = [kept[str(chosen.keep)]]
    effects += ["emoji, numbers and punctuation count"] if chosen.kind == "short" and chosen.keep != "nouns" else []
    effects += ["the lead counts more"] if chosen.lead else []
    if chosen.classifier == Settings.classifier:
        effects += ["common topics are likelier" if chosen.kind == "short" else "topics are balanced"]
    log.info("%s, so chose --kind %s: %s.", choice.reason, chosen.kind, "; ".join(effects))


@functools.cache
def _personal_words() -> Array:
    return index_keys(keys_of([*_PERSONAL_WORDS, *_PERSONAL_UNACCENTED], load_alphabet("folded")))
