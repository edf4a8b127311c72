"""An option for each training setting."""

from typing import Any

import click

from phanloai.classifiers import CLASSIFIERS
from phanloai.cli.options import Decorator, combined, path_option
from phanloai.errors import InputError
from phanloai.settings import CHOICES, KIND_DEFAULTS, Settings
from phanloai.sources.decoding import read_text
from phanloai.text.stopwords import parse_dictionary, parse_stopwords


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


def _setting(name: str, description: str, default: str | None = None, **attributes: Any) -> Any:
    """The option is None unless given, so that the default is set in `Settings` alone."""
    if name in CHOICES:
        attributes["type"] = click.Choice(CHOICES[name], case_sensitive=False)
    flag = name.replace("_", "-")
    declaration = f"--{flag}/--no-{flag}" if attributes.get("is_flag") else f"--{flag}"
    described = f"{description}  [default: {default or _default(name)}]"
    return click.option(declaration, default=None, help=described, **attributes)


stopwords_option = path_option("--stopwords", help="Stop words or phrases, one a line, in place of the bundled list.")
dictionary_option = path_option("--dictionary", help="Compound words, one a line. Each is always one word.")
kind_option: Decorator = _setting(
    "kind",
    "Articles, or short texts such as reviews and comments, in which emoji, numbers and punctuation count too.",
    "as the corpus looks",
)
training_options = combined(
    kind_option,
    _setting("keep", "Every word, all but stop words, or only nouns."),
    _setting("select", "How features are ranked."),
    _setting("features", "How many of the best features to keep.", type=feature_count, metavar="COUNT|ALL"),
    _setting("classifier", "The kind of classifier."),
    _setting("weighting", "What a term's occurrences in an article count for."),
    _setting("bigrams", "Also use pairs of neighbouring words.", is_flag=True),
    _setting("lead", "Count a text's first words, its title and lead, several times.", is_flag=True),
    _setting("unit", "Segmented words, single syllables, or both."),
    _setting(
        "min_articles",
        "Drop terms that are in fewer articles.",
        "2; in a small corpus, 1 for a dictionary word",
        type=int,
    ),
    _setting("smoothing", "What is added to every count (alpha).", type=float, metavar="NUMBER"),
    _setting("calibrate", "Fit confidence on held-out training articles.", is_flag=True),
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
