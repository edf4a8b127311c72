"""Comparing a title with other titles and with texts, by their words."""

import re
from itertools import pairwise

from phanloai.sources.html_blocks import HEADLINE_CHARACTERS
from phanloai.text.spelling import strip_diacritics

_SAME_SHARE = 0.8
_LEAST_RELATEDNESS = 0.65
_WORDS_OF_A_NAME = 4
_WORDS_OF_A_MESSAGE = 6
_WORD = re.compile(r"\w+")
_SITE_NAME = re.compile(r" [|–—-] (?:(?! [|–—-] ).){1,40}$")


def share_of_words(text: str, other: str) -> float:
    """The share of the distinct words of `text` that `other` has too."""
    words = set(_words(text))
    return len(words.intersection(_words(other))) / (len(words) or 1)


def is_about(title: str, text: str) -> bool:
    """Whether a text has to do with a title, which may lack diacritics.

    Unrelated Vietnamese texts share many syllables but few pairs of them, so the share of pairs counts twice.
    """
    if strip_diacritics(title) == title:
        text = strip_diacritics(text)
    pairs = set(pairwise(_words(title)))
    share_of_pairs = len(pairs.intersection(pairwise(_words(text)))) / (len(pairs) or 1)
    return share_of_words(title, text) + 2 * share_of_pairs >= _LEAST_RELATEDNESS


def contains_phrase(title: str, phrase: str) -> bool:
    return f" {' '.join(_words(phrase))} " in f" {' '.join(_words(title))} "


def is_short(title: str) -> bool:
    """Whether it has no more words than a section's name."""
    return len(title.split()) <= _WORDS_OF_A_NAME


def is_sentence(title: str) -> bool:
    """Whether it has more words than the title of an error page."""
    return len(without_site_name(title).split()) > _WORDS_OF_A_MESSAGE


def without_site_name(title: str) -> str:
    return _SITE_NAME.sub("", title)


def is_same_title(title: str, other: str) -> bool:
    """Whether two titles have nearly the same words. One may end in the site's name, and the `other` be cut short."""
    if other.endswith(("…", "...")) and len(other) > HEADLINE_CHARACTERS:
        title = title[: len(other.rstrip(".…"))]
    return any(
        share_of_words(other, form) >= _SAME_SHARE and share_of_words(form, other) >= _SAME_SHARE
        for form in {title, without_site_name(title)}
    )


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())
