"""The terms that a model or a vectorizer knows."""

from dataclasses import dataclass
from functools import cached_property

from phanloai.features.weighting import inverse_frequency
from phanloai.text.hash_table import number_keys
from phanloai.text.jit import Array
from phanloai.text.keys import keys_of_lines
from phanloai.text.lexicon import load_alphabet


@dataclass(frozen=True)
class Vocabulary:
    """Terms in the order of their columns, commonest first."""

    lines: str
    """A line per term: syllables joined by "_", the words of a pair by a space."""
    document_frequency: Array
    """How many training articles hold each term."""
    articles: int

    def __len__(self) -> int:
        return len(self.document_frequency)

    def __reduce__(self) -> tuple[type, tuple[str, Array, int]]:
        return Vocabulary, (self.lines, self.document_frequency, self.articles)  # keys may differ in another version

    @cached_property
    def terms(self) -> tuple[str, ...]:
        return tuple(self.lines.split("\n")[:-1])

    @cached_property
    def keys(self) -> Array:
        return keys_of_lines(self.lines, load_alphabet("folded"))

    @cached_property
    def table(self) -> Array:
        """Key → column."""
        _, firsts, table = number_keys(self.keys)
        if len(firsts) < len(self):  # terms that were distinct under another version of Unicode: the first is used
            table["value"] = firsts[table["value"]]
        return table

    @cached_property
    def idf(self) -> Array:
        return inverse_frequency(self.document_frequency, self.articles)
