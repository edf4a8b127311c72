"""`phanloai train`"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from phanloai.cli import options
from phanloai.cli.training_options import settings_from, training_options
from phanloai.strings import some_of

if TYPE_CHECKING:
    from phanloai.model.model import Model
    from phanloai.model.training import Examples


@click.command(
    "train",
    epilog=options.examples(
        "phanloai train corpus/sample -o news.model",
        "phanloai train corpus/sample -o nouns.model --keep nouns --select ig --features 500",
        "phanloai train news.csv --text-column content --label-column section -o news.model",
        "phanloai train more-articles/ --update news.model -o newer.model",
    ),
)
@options.corpus_argument
@click.option(
    "--output", "-o", required=True, type=click.Path(readable=False), metavar="FILE", help="Where to save the model."
)
@click.option(
    "--update",
    "base",
    type=click.Path(readable=False),
    metavar="MODEL",
    help="Add the articles to this model, or to `bundled`, with its own settings. -o may name the same file.",
)
@training_options
@options.text_column_option
@options.label_column_option
@click.option(
    "--group-column",
    metavar="NAME",
    help="The column that holds each article's outlet. The model then suits outlets that it has not seen better.",
)
def command(
    corpus: tuple[str, ...],
    output: str,
    base: str | None,
    text_column: str | None,
    label_column: str | None,
    group_column: str | None,
    **chosen: Any,
) -> None:
    """Train a model on your own labelled articles.

    A CORPUS is a folder with a folder per topic, or JSON Lines, CSV or a workbook with the columns text and label.
    """
    from phanloai.cli.console import counted, progress
    from phanloai.cli.destination import check_output
    from phanloai.cli.inputs import Inputs

    if output == "-":
        raise click.BadParameter("a model needs a file, such as news.model.", param_hint="--output")
    settings = settings_from(**chosen)
    inputs = Inputs(corpus, text_column, label_column, group_column)
    check_output(output, [*corpus, chosen["stopwords"]])

    old = None if base is None else options.load_model(None if base == "bundled" and not Path(base).exists() else base)
    articles = progress(inputs.corpus(old.registry() if old else None), "Reading")
    examples = ((article.full_text, str(article.label), article.group) for article in articles)
    if old:
        given = {name: getattr(settings.resolved(), name) for name, value in chosen.items() if value is not None}
        inputs.finish(_update(str(base), old, examples, given, output))
        return

    from phanloai.model.training import train

    model = train(examples, settings)
    model.save(output)
    inputs.finish(
        f"Wrote {output}: {model.settings.classifier} with {counted(len(model.terms), 'feature')},"
        f" trained on {counted(sum(model.articles.values()), 'article')} in {len(model.topics):,} topics."
    )


def _update(base: str, old: "Model", examples: "Examples", given: dict[str, Any], output: str) -> str:
    """Write the updated model, and say what it gained."""
    from phanloai.cli.console import counted
    from phanloai.model.updating import update

    if differing := [name for name, value in given.items() if value != getattr(old.settings, name)]:
        flag = "--" + differing[0].replace("_", "-")
        raise click.UsageError(f"An update keeps the model's own settings. Leave out {flag}, or train a new model.")
    new = update(old, examples)
    new.save(output)
    added, topics = sum(new.articles.values()) - sum(old.articles.values()), set(new.topics) - set(old.topics)
    return (
        f"Wrote {output}: added {counted(added, 'article')}"
        f" and {counted(len(set(new.terms) - set(old.terms)), 'feature')} to {base}."
        + (f" New topics: {some_of(sorted(topics))}." if topics else "")
    )
