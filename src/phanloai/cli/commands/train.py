from pathlib import Path
from typing import Any

import click

import phanloai
from phanloai.cli import options
from phanloai.cli.console import counted
from phanloai.cli.inputs import Inputs
from phanloai.cli.left_out import LeftOutList
from phanloai.cli.output import Output
from phanloai.cli.training_options import settings_from, training_options
from phanloai.strings import some_of


@options.command(
    "phanloai train corpus/sample -o news.model",
    "phanloai train corpus/sample -o nouns.model --keep nouns --select ig --features 500",
    "phanloai train news.csv --text-column content --label-column section -o news.model",
    "phanloai train more-articles/ --update news.model -o newer.model",
)
@options.model_output_option
@options.path_option("--update", "base", metavar="MODEL", help="Add the articles to this model, or to `bundled`.")
@options.path_option("--left-out", help="List the articles that were not learnt from, with the reasons, in FILE.")
@training_options
@options.corpus_options
@options.name_option("--group-column", help="The column with each article's outlet. It helps on unseen outlets.")
def command(paths: tuple[str, ...], output: str, base: str | None, left_out: str | None, **chosen: Any) -> None:
    """A CORPUS is a folder with a folder per topic, or JSON Lines, CSV or a workbook with the columns text and label.
    An update keeps the model's own settings, and -o may name the same file. --left-out writes .csv, .xlsx, .jsonl or
    .parquet.
    """
    columns = {name: chosen.pop(name) for name in ("text_column", "label_column", "group_column")}
    settings, inputs = settings_from(**chosen), Inputs(paths, **columns)
    listed = LeftOutList(left_out)
    Output(output).check(*paths, chosen["stopwords"])
    listed.output.check(*paths, chosen["stopwords"], base)
    if left_out and Path(left_out).resolve() == Path(output).resolve():
        raise click.UsageError("--left-out and --output name the same file. Choose another name for one of them.")
    old = None if base is None else phanloai.load(None if base == "bundled" and not Path(base).exists() else base)
    articles = inputs.corpus(old.registry() if old else None, listed.add_article)
    examples = ((article.full_text, str(article.label), article.group) for article in articles)
    for name in (name for name, value in chosen.items() if value is not None):
        if old and getattr(settings.resolved(), name) != getattr(old.settings, name):
            flag = "--" + name.replace("_", "-")
            raise click.UsageError(f"An update keeps the model's own settings. Leave out {flag}, or train a new model.")
    with listed.writing():
        if old:
            model = phanloai.update(old, examples, on_left_out=listed.add_example)
        else:
            model = phanloai.train(examples, settings, on_left_out=listed.add_example)
        model.save(output)
    inputs.finish(f"Wrote {output}: {_gains(model, old, str(base)) if old else _contents(model)}", *listed.output.note)


def _contents(model: "phanloai.Model") -> str:
    features, articles = counted(len(model.terms), "feature"), counted(sum(model.articles.values()), "article")
    return f"{model.settings.classifier} with {features}, trained on {articles} in {len(model.topics):,} topics."


def _gains(new: "phanloai.Model", old: "phanloai.Model", base: str) -> str:
    articles = counted(sum(new.articles.values()) - sum(old.articles.values()), "article")
    now, before = (set(model.parameters.features.vocabulary.keys.tolist()) for model in (new, old))
    features, topics = counted(len(now - before), "feature"), set(new.topics) - set(old.topics)
    return f"added {articles} and {features} to {base}." + (
        f" New topics: {some_of(sorted(topics))}." if topics else ""
    )
