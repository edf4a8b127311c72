"""The terms that a model or a vectorizer knows."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from phanloai.features.listed_words import spell_listed
from phanloai.features.weighting import inverse_frequency
from phanloai.text.hash_table import index_keys
from phanloai.text.jit import Array
from phanloai.text.keys import keys_of, keys_of_lines
from phanloai.text.lexicon import load_alphabet
from phanloai.text.spelling import strip_diacritics


@dataclass(frozen=True)
class Vocabulary:
    """Terms in the order of their columns, commonest first."""

    lines: str
    """A line per term: syllables joined by "_", the words of a pair by a space. A hidden term's line is empty."""
    document_frequency: Array
    """How many training articles hold each term."""
    articles: int
    hidden_keys: Array = field(default_factory=lambda: np.zeros(0, np.uint64))
    """The keys of the hidden terms, in order. A model hides each term that only one training text held."""

    def __len__(self) -> int:
        return len(self.document_frequency)

    def __reduce__(self) -> tuple[type, tuple[str, Array, int, Array]]:
        """A pickle leaves out the keys of the terms that are not hidden, as they may differ in another version."""
        return Vocabulary, (self.lines, self.document_frequency, self.articles, self.hidden_keys)

    def hiding(self, is_private: Array, keys: Array) -> "Vocabulary":
        """The same terms, whose `keys` are given, without the spellings of the private ones."""
        if not is_private.any():
            return self
        terms = zip(self.terms, is_private.tolist(), strict=True)
        lines = "".join(["\n" if private else f"{term}\n" for term, private in terms])
        return Vocabulary(lines, self.document_frequency, self.articles, keys[is_private])

    @cached_property
    def terms(self) -> tuple[str, ...]:
        """With "" for each hidden term."""
        return tuple(self.lines.split("\n")[:-1])

    @cached_property
    def is_hidden(self) -> Array:
        if not len(self.hidden_keys):
            return np.zeros(len(self), bool)
        return np.diff(np.flatnonzero(np.frombuffer(self.lines.encode(), np.uint8) == ord("\n")), prepend=-1) == 1

    def terms_as_found(self, unaccented: bool) -> tuple[str, ...]:
        """`terms`, for explaining a text that holds them: a hidden word is spelt from the word list, if it is there.

        For a text without diacritics it has none, so that it shows nothing that the text does not.
        """
        return self._terms_as_found[unaccented]

    @cached_property
    def _terms_as_found(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        if not len(self.hidden_keys):
            return self.terms, self.terms
        accented, unaccented = list(self.terms), list(self.terms)
        for column, word in zip(np.flatnonzero(self.is_hidden).tolist(), spell_listed(self.hidden_keys), strict=True):
            accented[column], unaccented[column] = word, strip_diacritics(word)
        return tuple(accented), tuple(unaccented)

    @cached_property
    def keys(self) -> Array:
        keys = keys_of_lines(self.lines, load_alphabet("folded"))
        keys[self.is_hidden] = self.hidden_keys
        return keys

    @property
    def unaccented_keys(self) -> Array:
        """The key that each term has without its diacritics. A hidden term that is not listed keeps its own."""
        keys, hidden = keys_of_lines(self.lines, load_alphabet("unaccented")), np.flatnonzero(self.is_hidden)
        if len(hidden):
            words = spell_listed(self.hidden_keys)
            listed = keys_of([word.replace("_", " ") for word in words], load_alphabet("unaccented"))
            keys[hidden] = np.where([bool(word) for word in words], listed, self.hidden_keys)
        return keys

    @cached_property
    def table(self) -> Array:
        """Key → column. If two terms have one key, as they may under another version of Unicode, the first is used."""
        return index_keys(self.keys)

    @cached_property
    def idf(self) -> Array:
        return inverse_frequency(self.document_frequency, self.articles)
