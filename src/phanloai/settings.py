"""Every choice on the way from a text to a topic. A model file holds them all."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

from phanloai.classifiers import CLASSIFIERS
from phanloai.errors import SettingsError
from phanloai.text.word_lists import bundled_stopwords, parse_stopwords, standard_compounds

CHOICES: dict[str, tuple[str, ...]] = {
    "kind": ("articles", "short"),
    "keep": ("all", "content", "nouns"),
    "select": ("tf", "df", "chi2", "ig", "mi", "odds-ratio", "bns", "topic-words"),
    "classifier": tuple(name for name, spec in CLASSIFIERS.items() if not spec.is_baseline),
    "weighting": ("presence", "counts", "tfidf"),
    "unit": ("words", "syllables", "both"),
}
KIND_DEFAULTS: dict[str, dict[str, Any]] = {
    "articles": {"keep": "content", "unit": "words"},
    "short": {"keep": "all", "unit": "both", "bigrams": True, "lead": False},
}


@dataclass(frozen=True)
class Settings:
    """How a model is trained. A setting left at None takes the value that suits the corpus and the classifier."""

    keep: str | None = None
    select: str = "ig"
    features: int | str | None = None
    """How many features to keep, or "all"."""
    classifier: str = "weighted-nb"
    weighting: str | None = None
    bigrams: bool | None = None
    lead: bool | None = None
    """Whether the first words of a text, its title and lead, count several times."""
    unit: str | None = None
    min_articles: int | None = None
    """A term in fewer training articles is dropped. None: 2, but in a small corpus 1 for a dictionary word."""
    smoothing: float | None = None
    calibrate: bool = True
    """Whether confidence is fitted on held-out training articles, or is the classifier's own probability."""
    stopwords: tuple[str, ...] | None = None
    """In place of the bundled list, which `keep="all"` does not use."""
    kind: str | None = None
    """Either "articles", or "short" for reviews, comments, tickets and headlines. None: as the corpus looks."""
    dictionary: tuple[str, ...] = ()
    """Compound words, each of which is one term wherever it occurs."""

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            value = getattr(self, name)
            if value not in choices and not (value is None and getattr(Settings, name) is None):
                raise SettingsError(f"{name} cannot be {value!r}. Choose from: {', '.join(choices)}.")
        if self.features not in (None, "all") and not _is_count(self.features):
            raise SettingsError(f"features cannot be {self.features!r}. Give a whole number above 0, or 'all'.")
        if self.min_articles is not None and not _is_count(self.min_articles):
            raise SettingsError(f"min_articles cannot be {self.min_articles!r}. Give a whole number above 0.")
        smoothing: Any = self.smoothing
        if smoothing is not None and not (isinstance(smoothing, Real) and 0 <= float(smoothing) <= 1e6):
            raise SettingsError(f"smoothing cannot be {smoothing!r}. Give a number from 0 to a million, such as 0.1.")
        for name in ("bigrams", "lead", "calibrate"):
            if getattr(self, name) not in (None, True, False):
                raise SettingsError(f"{name} cannot be {getattr(self, name)!r}. Give True or False.")
        if (only := CLASSIFIERS[self.classifier].only_weighting) and self.weighting not in (None, only):
            raise SettingsError(f"{self.classifier} reads {only} alone, not {self.weighting}. Leave weighting out.")
        for name in ("stopwords", "dictionary"):
            if getattr(self, name) is not None and not _is_word_list(getattr(self, name)):
                raise SettingsError(f"{name} must be a list of words.")

    def resolved(self, kind: str = "articles") -> "Settings":
        """The same settings for a corpus of this kind, with defaults filled in and lists in standard spelling."""
        kind = str(self.kind or kind)
        defaults = CLASSIFIERS[self.classifier].defaults | KIND_DEFAULTS[kind] | {"kind": kind}
        defaults |= {"keep": "content"} if self.stopwords else {}
        values: dict[str, Any] = {name: str(getattr(self, name)) for name in CHOICES}  # not numpy's strings
        values |= {name: value for name, value in defaults.items() if getattr(self, name) is None}
        values["dictionary"] = standard_compounds("\n".join(() if self.dictionary is None else self.dictionary))
        if self.stopwords is not None:
            return replace(self, **values, stopwords=parse_stopwords("\n".join(self.stopwords)))
        return replace(self, **values, stopwords=() if values["keep"] == "all" else bundled_stopwords())


def _is_count(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) > 0


def _is_word_list(words: Any) -> bool:
    return isinstance(words, Collection) and not isinstance(words, str) and all(isinstance(one, str) for one in words)
