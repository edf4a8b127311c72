"""`phanloai train`"""

from typing import Any

import click

from phanloai.cli import options
from phanloai.cli.training_options import settings_from, training_options


@click.command(
    "train",
    epilog=options.examples(
        "phanloai train corpus/sample -o news.model",
        "phanloai train corpus/sample -o nouns.model --keep nouns --select ig --features 500",
        "phanloai train news.csv --text-column content --label-column section -o news.model",
    ),
)
@options.corpus_argument
@click.option(
    "--output", "-o", required=True, type=click.Path(readable=False), metavar="FILE", help="Where to save the model."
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
    text_column: str | None,
    label_column: str | None,
    group_column: str | None,
    **chosen: Any,
) -> None:
    """Train a model on your own labelled articles.

    A CORPUS is a folder with a folder per topic, or JSON Lines or CSV with the columns text and label.
    """
    from phanloai.cli.console import counted, progress
    from phanloai.cli.destination import check_output
    from phanloai.cli.inputs import Inputs

    if output == "-":
        raise click.BadParameter("a model needs a file, such as news.model.", param_hint="--output")
    settings = settings_from(**chosen)
    inputs = Inputs(corpus, text_column, label_column, group_column)
    check_output(output, [*corpus, chosen["stopwords"]])

    from phanloai.model.training import train

    examples = (
        (article.full_text, str(article.label), article.group) for article in progress(inputs.corpus(), "Reading")
    )
    model = train(examples, settings)
    model.save(output)
    inputs.finish(
        f"Wrote {output}: {model.settings.classifier} with {counted(len(model.terms), 'feature')},"
        f" trained on {counted(sum(model.articles.values()), 'article')} in {len(model.topics):,} topics."
    )
