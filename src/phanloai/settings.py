"""Every choice on the way from a text to a topic. A model file holds them all."""

from dataclasses import dataclass
from typing import Any

from phanloai.errors import SettingsError

CHOICES: dict[str, tuple[str, ...]] = {
    "keep": ("all", "content", "nouns"),
    "select": ("tf", "df", "chi2", "ig", "mi"),
    "classifier": ("weighted-nb", "multinomial-nb", "bernoulli-nb", "complement-nb"),
    "weighting": ("presence", "counts", "tfidf"),
    "unit": ("words", "syllables"),
}


@dataclass(frozen=True)
class Settings:
    """How a model is trained. A setting left at None takes the value that suits the classifier."""

    keep: str = "content"
    select: str = "chi2"
    features: int | str | None = None
    """How many features to keep, or "all"."""
    classifier: str = "weighted-nb"
    weighting: str | None = None
    bigrams: bool | None = None
    unit: str = "words"
    min_articles: int | None = None
    """A term in fewer training articles is dropped."""
    smoothing: float | None = None
    stopwords: tuple[str, ...] | None = None
    """In place of the bundled list."""

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            value: Any = getattr(self, name)
            if value is not None and value not in choices:
                raise SettingsError(f"{name} cannot be {value!r}. Choose from: {', '.join(choices)}.")
