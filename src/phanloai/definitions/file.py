"""The definitions file. docs/definitions.md describes it."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from phanloai.errors import InputError, SettingsError
from phanloai.limits import DEFINITION_PHRASES, MODEL_TOPICS, PHRASE_CHARACTERS, QUERY_CHARACTERS, SUBJECTS
from phanloai.messages import Message
from phanloai.progress import log
from phanloai.query import QueryError, parse_query
from phanloai.sources.reader import read_articles
from phanloai.sources.toml import entries, parse_toml, read_typed, table
from phanloai.strings import short, tidy
from phanloai.topics import TopicRegistry, checked_name

_ADVICE = 'Start each with [[topic]] or [[subject]], then write name = "…" and words = ["…", "…"]'
_KEYS = {
    "topic": ("name", "label", "words", "examples"),
    "subject": ("name", "label", "words", "examples", "counterexamples", "phrases"),
}
_LIST_SEPARATOR = re.compile(r"[;\n]|,(?!\d)|(?<!\d),")


@dataclass(frozen=True)
class Definition:
    """A topic or a subject. It is learnt from its `words`, and from the texts that are or are not `examples` of it.

    A subject also takes every article that matches one of its `phrases`, each of which is a query.
    """

    label: str
    name: str
    words: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    counterexamples: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()
    is_label_made: bool = field(default=False, compare=False)
    """From the name, as the file gave none."""

    @property
    def is_learnt(self) -> bool:
        return bool(self.words or self.examples)


@dataclass(frozen=True)
class Definitions:
    topics: tuple[Definition, ...] = ()
    subjects: tuple[Definition, ...] = ()


def read_definitions(path: str | os.PathLike[str]) -> Definitions:
    """The definitions in a file, with the texts of their examples. Raises InputError, which names the file."""
    text = read_typed(path)
    try:
        document = parse_toml(text, ("topic", "topics", "subject", "subjects"), _ADVICE)
        topics = _read_all("topic", entries(document, "topic", "topics"), MODEL_TOPICS, Path(path).parent)
        subjects = _read_all("subject", entries(document, "subject", "subjects"), SUBJECTS, Path(path).parent)
        if not (topics or subjects):
            raise SettingsError(f"it defines nothing. {_ADVICE}.")
    except (SettingsError, InputError) as error:
        raise InputError(f"Cannot use {path}: {error}") from error
    return Definitions(topics, subjects)


def labelled_among(known: TopicRegistry, definitions: Sequence[Definition]) -> tuple[Definition, ...]:
    """The definitions, where each that gave no label gets that of the `known` one with its name, or an unused one.

    So "Báo" does not replace "Bão", though both make `bao`. Raises InputError where two mean the same one.
    """
    taken = TopicRegistry([*known, *(one.label for one in definitions if not one.is_label_made)])
    labelled: dict[str, Definition] = {}
    for one in definitions:
        label = one.label
        if one.is_label_made:
            label = known.find(one.name) or taken.unused_label(one.name)
        if label in labelled:
            both = f"{labelled[label].name!r} and {one.name!r}"
            raise InputError(f"The definitions {both} would replace the same one. Give each its own label.")
        taken.register(label)
        labelled[label] = replace(one, label=label)
    return tuple(labelled.values())


def as_phrases(written: Any, place: str, longest: int = PHRASE_CHARACTERS) -> tuple[str, ...]:
    """Words or phrases, from a list or from one text with commas or a line for each. Raises SettingsError."""
    phrases = _LIST_SEPARATOR.split(written) if isinstance(written, str) else _texts(written, place)
    phrases = list(dict.fromkeys(filter(None, map(tidy, phrases))))
    if len(phrases) > DEFINITION_PHRASES:
        raise SettingsError(
            f"{place} are more than {DEFINITION_PHRASES:,}. Leave some out.",
            vietnamese=f"Có hơn {DEFINITION_PHRASES} từ hoặc cụm từ. Hãy bỏ bớt.",
        )
    for phrase in phrases:
        if len(phrase) > longest or not any(map(str.isalnum, phrase)):
            needs = f"a letter or a digit, and at most {longest:,} characters"
            raise SettingsError(
                f"{place} hold {short(phrase)!r}. Each needs {needs}.",
                vietnamese=f"“{short(phrase)}” cần có chữ cái hoặc chữ số, và dài tối đa {longest} ký tự.",
            )
    return tuple(phrases)


def as_queries(written: Any, place: str) -> tuple[str, ...]:
    """A subject's phrases, from a list or from one text with a line for each. Raises SettingsError."""
    queries = as_phrases(written.splitlines() if isinstance(written, str) else written, place, QUERY_CHARACTERS)
    for query in queries:
        try:
            parse_query(query)
        except QueryError as error:
            which = Message(
                f"{place} hold {short(query)!r}.",
                f"Hãy sửa dòng “{short(query)}”.",
                on_page=f"Fix the line “{short(query)}”.",
            )
            raise SettingsError(which.then(error.message)) from error
    return queries


def _read_all(kind: str, written: list[Any], most: int, folder: Path) -> tuple[Definition, ...]:
    if len(written) > most:
        raise SettingsError(f"it has more than {most:,} {kind}s.")
    found: list[Definition] = []
    names, labels = TopicRegistry(), TopicRegistry()
    for number, entry in enumerate(written, 1):
        values = table(entry, _KEYS[kind], f"{kind} {number}", _ADVICE)
        name = _name(values.get("name", values.get("label")), f"the name of {kind} {number}")
        place = f"the {kind} {name!r}"
        label = _name(values["label"], f"the label of {place}") if "label" in values else labels.unused_label(name)
        if kind == "subject" and ";" in label:
            raise SettingsError(f"the label of {place} holds a semicolon, which separates subjects. Leave it out.")
        if names.find(name) or label in labels:
            raise SettingsError(f"{place} has the name or label of an earlier one. Join the two, or rename one.")
        names.add(name)
        labels.register(label)
        found.append(_definition(label, name, values, place, folder))
    return tuple(found)


def _definition(label: str, name: str, values: dict[str, Any], place: str, folder: Path) -> Definition:
    words = as_phrases(values.get("words", []), f"the words of {place}")
    phrases = as_queries(values.get("phrases", []), f"the phrases of {place}")
    examples, others = (
        _read_examples(values.get(key, []), f"the {key} of {place}", folder) for key in ("examples", "counterexamples")
    )
    if not (words or examples or phrases):
        raise SettingsError(f'{place} has nothing to learn from. Add words = ["…"] or examples = ["folder"].')
    return Definition(label, name, words, examples, others, phrases, is_label_made="label" not in values)


def _name(written: Any, place: str) -> str:
    if not isinstance(written, str):
        raise SettingsError(f"{place} must be text in quotes.")
    return checked_name(written, place)


def _texts(written: Any, place: str) -> list[str]:
    if not (isinstance(written, list) and all(type(one) in (str, int) for one in written)):
        raise SettingsError(f'{place} are not a list of texts. Write them as ["…", "…"].')
    return list(map(str, written))


def _read_examples(written: Any, place: str, folder: Path) -> tuple[str, ...]:
    names = _texts([written] if isinstance(written, str) else written, place)
    texts = []
    for article in read_articles([folder / Path(name.replace("\\", "/")).expanduser() for name in names]):
        if article.error:
            log.warning("Skipped %s: %s", article.id, article.error)
        else:
            texts.append(article.full_text)
    if names and not texts:
        raise SettingsError(f"{place} hold no article that can be read. Give text files, or a folder of them.")
    return tuple(texts)
