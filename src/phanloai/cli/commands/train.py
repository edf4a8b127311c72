from pathlib import Path
from typing import Any

import click

import phanloai
from phanloai.cli import options
from phanloai.cli.console import counted, progress
from phanloai.cli.inputs import Inputs
from phanloai.cli.left_out import LeftOutList
from phanloai.cli.output import Output
from phanloai.cli.training_options import settings_from, training_options
from phanloai.settings import Settings
from phanloai.strings import some_of

_FEW_ARTICLES = 5


@options.command(
    "phanloai train corpus/sample -o news.model",
    "phanloai train corpus/sample -o nouns.model --keep nouns --select ig --features 500",
    "phanloai train news.csv --text-column content --label-column section -o news.model",
    "phanloai train more-articles/ --update news.model -o newer.model",
    "phanloai train articles/ --definitions mine.toml -o mine.model",
)
@options.model_output_option
@options.path_option("--update", "base", metavar="MODEL", help="Add the articles to a model: a file, or `bundled`.")
@options.path_option("--definitions", help="Learn the topics and subjects that FILE defines by words or examples.")
@options.path_option("--left-out", help="List skipped articles and the reasons: .csv, .xlsx, .jsonl or .parquet.")
@training_options
@options.corpus_options
@options.name_option("--group-column", help="The column with each article's outlet. Improves accuracy on new outlets.")
def command(
    paths: tuple[str, ...], output: str, base: str | None, definitions: str | None, left_out: str | None, **chosen: Any
) -> None:
    """A CORPUS is a folder with a subfolder per topic, or a JSON Lines, CSV or Excel file with the columns text and
    label. With --definitions, the articles need no labels.

    --update keeps the model's own settings, and -o may name the same file.
    """
    columns = {name: chosen.pop(name) for name in ("text_column", "label_column", "group_column")}
    settings, inputs = settings_from(**chosen), Inputs(paths, **columns)
    listed = LeftOutList(left_out)
    Output(output).check(*paths, chosen["stopwords"], chosen["dictionary"], definitions)
    listed.output.check(*paths, chosen["stopwords"], chosen["dictionary"], base)
    if left_out and Path(left_out).resolve() == Path(output).resolve():
        raise click.UsageError("--left-out and --output name the same file. Choose another name for one of them.")
    old = None if base is None else phanloai.load(None if base == "bundled" and not Path(base).exists() else base)
    given = [name for name, value in chosen.items() if value is not None]
    for name in given:
        if old and getattr(settings.resolved(str(old.settings.kind)), name) != getattr(old.settings, name):
            flag = options.flag(name)
            raise click.UsageError(f"An update keeps the model's own settings. Leave out {flag}, or train a new model.")
    if definitions is None:
        model = _from_labels(inputs, settings, old, listed, output)
        summary = _gains(model, old, str(base)) if old else _contents(model)
    elif left_out or columns["label_column"] or columns["group_column"]:
        raise click.UsageError("--definitions reads no labels. Leave out --left-out, --label-column or --group-column.")
    else:
        summary = _from_definitions(inputs, definitions, settings if given and not old else None, old, output)
    inputs.finish(f"Wrote {output}: {summary}", *listed.output.note)


def _from_labels(
    inputs: Inputs, settings: Settings, old: "phanloai.Model | None", listed: LeftOutList, output: str
) -> "phanloai.Model":
    articles = inputs.corpus(old.registry() if old else None, listed.add_article)
    examples = ((article.full_text, str(article.label), article.group) for article in articles)
    with listed.writing():
        if old:
            model = phanloai.update(old, examples, on_left_out=listed.add_example)
        else:
            model = phanloai.train(examples, settings, on_left_out=listed.add_example)
        model.save(output)
    return model


def _from_definitions(
    inputs: Inputs, path: str, settings: Settings | None, old: "phanloai.Model | None", output: str
) -> str:
    from phanloai.cli.findings import show_findings
    from phanloai.definitions.file import read_definitions

    defined = read_definitions(path)
    articles = inputs.readable(progress(inputs.articles(output, path), "Reading"))
    learning = phanloai.learn((article.full_text for article in articles), defined, settings, update=old)
    learning.model.save(output)
    show_findings(learning.findings, learning.articles)
    topics, subjects = counted(len(learning.model.topics), "topic"), counted(len(defined.subjects), "subject")
    summary = f"{topics} and {subjects}, from {counted(learning.articles, 'article')}."
    others = len(learning.model.subjects) - len(defined.subjects)
    return f"{summary} It keeps {counted(others, 'other subject')}." if others else summary


def _contents(model: "phanloai.Model") -> str:
    features, articles = counted(len(model.terms), "feature"), counted(sum(model.articles.values()), "article")
    return f"{model.settings.classifier} with {features}, trained on {articles} in {len(model.topics):,} topics."


def _gains(new: "phanloai.Model", old: "phanloai.Model", base: str) -> str:
    articles = counted(sum(new.articles.values()) - sum(old.articles.values()), "article")
    now, before = (set(model.parameters.features.vocabulary.keys.tolist()) for model in (new, old))
    features, topics = counted(len(now - before), "feature"), set(new.topics) - set(old.topics)
    sentences = [f"added {articles} and {features} to {base}."]
    if topics:
        sentences.append(f"New topics: {some_of(sorted(topics))}.")
    if tiny := sorted(topic for topic in topics if new.articles[topic] < _FEW_ARTICLES):
        sentences.append(
            f"With so few articles, {some_of(tiny)} will rarely be given."
            " To learn a topic from keywords or a few articles, use --definitions."
        )
    return " ".join(sentences)
