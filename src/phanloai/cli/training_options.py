"""An option for each training setting."""

from typing import Any

import click

from phanloai.classifiers import CLASSIFIERS
from phanloai.cli.options import Decorator, combined, flag, path_option
from phanloai.errors import InputError
from phanloai.settings import CHOICES, KIND_DEFAULTS, Settings
from phanloai.sources.decoding import read_text
from phanloai.text.word_lists import parse_dictionary, parse_stopwords

DESCRIPTIONS = {
    "kind": "Articles, or short texts such as reviews. In short texts, emoji, numbers and punctuation count too.",
    "keep": "Which words to use: all, all but stop words (content), or only nouns.",
    "select": "The feature selection method.",
    "features": "How many of the best features to keep: a number, or all.",
    "classifier": "The classification algorithm.",
    "weighting": "How terms are weighted.",
    "bigrams": "Also use pairs of neighbouring words.",
    "lead": "Give extra weight to a text's first words (its title and lead).",
    "unit": "Whether terms are segmented words, single syllables, or both.",
    "min_articles": "Drop terms that appear in fewer articles than this.",
    "smoothing": "The number that naive Bayes adds to every count (alpha), such as 0.1.",
    "calibrate": "Calibrate the confidence on held-out training articles.",
}
"""Each setting's help, in `train` and in `compare`."""


def feature_count(value: int | str) -> int | str:
    """A positive whole number, or `all`."""
    text = str(value).strip().lower()
    if text != "all" and not (text.isdecimal() and int(text)):
        raise click.BadParameter(f"{value!r} is not a count. Give one such as 5000, or all.")
    return text if text == "all" else int(text)


def _default(name: str) -> str:
    """A setting's default in words, with the classifier's name and the kind of text where those decide it."""
    by_classifier = CLASSIFIERS[Settings.classifier].defaults
    shown = _in_words((by_classifier | KIND_DEFAULTS["articles"]).get(name, getattr(Settings, name)))
    varies = any(CLASSIFIERS[other].defaults.get(name) != by_classifier.get(name) for other in CHOICES["classifier"])
    shown = f"{shown} for {Settings.classifier}" if varies else shown
    short = KIND_DEFAULTS["short"]
    return f"{shown}; for short texts, {_in_words(short[name])}" if name in short else shown


def _in_words(value: Any) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else str(value)


def _setting(name: str, default: str | None = None, **attributes: Any) -> Any:
    """The option is None unless given, so that the default is set in `Settings` alone."""
    if name in CHOICES:
        attributes["type"] = click.Choice(CHOICES[name], case_sensitive=False)
    declaration = f"{flag(name)}/{flag(f'no_{name}')}" if attributes.get("is_flag") else flag(name)
    described = f"{DESCRIPTIONS[name]}  [default: {default or _default(name)}]"
    return click.option(declaration, default=None, help=described, **attributes)


stopwords_option = path_option("--stopwords", help="Your own stop words, one per line, instead of the bundled list.")
dictionary_option = path_option("--dictionary", help="Compound words that must never be split, one per line.")
kind_option: Decorator = _setting("kind", "detected")
training_options = combined(
    kind_option,
    _setting("keep"),
    _setting("select"),
    _setting("features", type=feature_count, metavar="COUNT|ALL"),
    _setting("classifier"),
    _setting("weighting"),
    _setting("bigrams", is_flag=True),
    _setting("lead", is_flag=True),
    _setting("unit"),
    _setting("min_articles", "2; in a small corpus, 1 for a dictionary word", type=int, metavar="COUNT"),
    _setting("smoothing", type=float, metavar="NUMBER"),
    _setting("calibrate", is_flag=True),
    stopwords_option,
    dictionary_option,
)
"""An option for each field of `Settings`. Pass their values to `settings_from`."""


def settings_from(**options: Any) -> Settings:
    """The settings that the training options ask for."""
    given = {name: value for name, value in options.items() if value is not None}
    if "stopwords" in given:
        given["stopwords"] = parse_stopwords(read_text(given["stopwords"]))
    if "dictionary" in given:
        given["dictionary"] = parse_dictionary(read_text(given["dictionary"]))
        if not given["dictionary"]:
            raise InputError(f"{options['dictionary']} has no words. Write one a line, such as: tín chỉ carbon")
    return Settings(**given)
