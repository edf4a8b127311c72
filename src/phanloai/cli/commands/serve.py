"""`phanloai serve`"""

import click

from phanloai.cli.archive_options import db_option, model_option
from phanloai.cli.options import examples


@click.command("serve", epilog=examples("phanloai serve", "phanloai serve --db news.db --port 8080 --open"))
@db_option
@model_option
@click.option(
    "--port",
    "-p",
    type=click.IntRange(0, 65535),
    default=8000,
    metavar="PORT",
    help="The port; 0 takes a free one.  [default: 8000]",
)
@click.option("--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="Where to listen.")
@click.option(
    "--password",
    "--token",
    envvar="PHANLOAI_PASSWORD",
    metavar="SECRET",
    help="Ask every visitor for this; needed beyond loopback.  [default: $PHANLOAI_PASSWORD]",
)
@click.option(
    "--allow-host", multiple=True, metavar="NAME", help="A name by which others reach the server. May be repeated."
)
@click.option("--open", "open_browser", is_flag=True, help="Open the first page in your browser.")
def command(
    db: str | None,
    model_path: str | None,
    port: int,
    host: str,
    password: str | None,
    allow_host: tuple[str, ...],
    open_browser: bool,
) -> None:
    """Read, search and correct the news in a browser.

    Also tries a text stage by stage, learns from a spreadsheet, and answers an HTTP API.
    """
    from phanloai.cli.console import say
    from phanloai.web.server import Server

    server = Server(db, model_path, host=host, port=port, password=password, names=allow_host)
    say(f"Archive: {server.archive}")
    say(f"The reading room is at {server.url} (Ctrl+C stops it).")
    if open_browser:
        click.launch(server.url)
    server.run()
