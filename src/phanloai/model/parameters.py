"""What training learns, and a model file stores."""

from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from msgspec import Meta

from phanloai.classifiers import CLASSIFIERS
from phanloai.classifiers.interface import Classifier
from phanloai.features.filtering import LEAD_COUNTS
from phanloai.features.vocabulary import Vocabulary
from phanloai.model.subject import Subject
from phanloai.settings import Settings
from phanloai.text.dictionary import lexicon_with
from phanloai.text.jit import Array
from phanloai.text.lexicon import Lexicon

# A model file must keep within these bounds.
Count = Annotated[int, Meta(ge=1, le=10_000)]
Factor = Annotated[float, Meta(ge=0, le=10_000)]


@dataclass(frozen=True)
class Constants:
    """What decides a model's answers, beside its settings and weights. A model keeps those that it was trained with."""

    unaccented: bool = False
    """It was trained on text without diacritics, so it strips them from what it reads."""
    lead_counts: tuple[Count, ...] = LEAD_COUNTS
    stop_phrases: bool = True
    """A stop word is dropped even if the segmenter splits it into several words. In text without diacritics, a word
    that may be a negation is not dropped for looking like a stop word."""
    headline_tokens: Count = 24
    """A text this short with no known word, such as "bão" joined to a new name, is scored by its syllables."""
    prior_exponent: Factor = 0.3
    short_text_terms: Count = 128
    short_text_scale: Factor = 24.0
    short_text_most: Factor = 4.0
    """A text of n known terms gets scale × (1/n − 1/terms) of the short-text weights, from 0 to this."""
    calibration_terms: tuple[Count, ...] = (1, 4, 16, 64, 256, 1024)
    """Confidence is calibrated at these counts of known terms, and interpolated between."""
    typed_words: bool = True
    """Syllables that the writer joined with underscores are one word."""


@dataclass(frozen=True)
class Counts:
    """Terms, and what an update adds to: `sums` is [term, topic], the weighted values of the training articles."""

    vocabulary: Vocabulary
    sums: Array


@dataclass(frozen=True)
class Parameters:
    """All of a model but its settings."""

    topics: tuple[str, ...]
    class_counts: Array
    """Training articles per topic."""
    features: Counts
    rare_terms: Counts
    """Terms too rare to be features, kept where they let an update give the same model as training again."""
    weights: Array
    """[term, topic]"""
    bias: Array
    log_inverse_temperatures: Array
    """At each of `constants.calibration_terms`."""
    training_hashes: Array
    """Sorted."""
    constants: Constants
    names: dict[str, str] = field(default_factory=dict)
    """The names of the user's own topics, by label."""
    subjects: tuple[Subject, ...] = ()
    fingerprint_version: int = 2
    """Archives name their models by fingerprint, so a model keeps the formula that it was first given."""


def make_classifier(settings: Settings, constants: Constants) -> Classifier:
    return CLASSIFIERS[settings.classifier].load(settings.kind)(settings.smoothing, constants.prior_exponent)


def lexicon_of(settings: Settings, constants: Constants) -> Lexicon:
    """How a model with these resolved settings splits a text into words."""
    return lexicon_with(settings.dictionary, constants.typed_words)


def no_counts(topics: int, articles: int) -> Counts:
    """No terms at all."""
    return Counts(Vocabulary("", np.zeros(0, np.int64), articles), np.zeros((0, topics), np.float32))
