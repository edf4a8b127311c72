"""An option for each training setting."""

from collections.abc import Callable
from typing import Any

import click

from phanloai.cli.options import ANY_PATH, Function
from phanloai.settings import CHOICES, Settings


class FeatureCount(click.ParamType):
    """A positive whole number, or `all`."""

    name = "count"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int | str:
        text = str(value).strip().lower()
        if text == "all":
            return text
        if not text.isdecimal() or int(text) < 1:
            self.fail(f"{value!r} is not a count. Give one such as 5000, or all.", param, ctx)
        return int(text)


def _setting(name: str, description: str, **attributes: Any) -> Callable[[Function], Function]:
    """The option is None unless given, so that the default stands in `Settings` alone."""
    if name in CHOICES:
        attributes["type"] = click.Choice(CHOICES[name], case_sensitive=False)
    flag = name.replace("_", "-")
    declaration = f"--{flag}/--no-{flag}" if attributes.get("is_flag") else f"--{flag}"
    default = getattr(Settings, name) or "suits the classifier"
    return click.option(declaration, default=None, help=f"{description}  [default: {default}]", **attributes)


stopwords_option = click.option(
    "--stopwords", type=ANY_PATH, metavar="FILE", help="Stop words, one a line, in place of the bundled list."
)

_OPTIONS: list[Callable[[Any], Any]] = [
    _setting("keep", "Every word, all but stop words, or only nouns."),
    _setting("select", "How features are ranked."),
    _setting("features", "How many of the best features to keep.", type=FeatureCount(), metavar="COUNT|all"),
    _setting("classifier", "The kind of classifier."),
    _setting("weighting", "What a term's occurrences in an article count for."),
    _setting("bigrams", "Also use pairs of neighbouring words.", is_flag=True),
    _setting("unit", "Segmented words, or bare syllables."),
    _setting("min_articles", "Drop terms that are in fewer articles.", type=int, metavar="COUNT"),
    _setting("smoothing", "What is added to every count (alpha).", type=float, metavar="NUMBER"),
    stopwords_option,
]


def training_options(function: Function) -> Function:
    """Add an option for each field of `Settings`. Pass their values to `settings_from`."""
    for option in reversed(_OPTIONS):
        function = option(function)
    return function


def settings_from(**options: Any) -> Settings:
    """The settings that the training options ask for."""
    given = {name: value for name, value in options.items() if value is not None}
    if "stopwords" in given:
        from phanloai.sources.decoding import read_text
        from phanloai.text.stopwords import parse_stopwords

        given["stopwords"] = parse_stopwords(read_text(given["stopwords"]))
    return Settings(**given)
