from typing import Any

import click

from phanloai.cli import options
from phanloai.cli.archive_options import db_option, model_option
from phanloai.cli.console import say

_PASSWORD = "Ask every visitor for this; needed beyond loopback.  [default: $PHANLOAI_PASSWORD]"


@options.command("phanloai serve", "phanloai serve --db news.db --port 8080 --open")
@db_option
@model_option
@click.option(
    "--port", "-p", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free one."
)
@click.option("--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="Where to listen.")
@click.option("--password", "--token", envvar="PHANLOAI_PASSWORD", metavar="SECRET", help=_PASSWORD)
@options.name_option("--allow-host", "names", multiple=True, help="A name by which others reach it. May be repeated.")
@click.option("--open", "open_browser", is_flag=True, help="Open the first page in your browser.")
def command(open_browser: bool, **chosen: Any) -> None:
    """Also tries a text stage by stage, learns from a spreadsheet, and answers an HTTP API."""
    from phanloai.web.server import Server

    server = Server(**chosen)
    say(f"Archive: {server.archive}")
    say(f"The reading room is at {server.url} (Ctrl+C stops it).")
    if open_browser:
        click.launch(server.url)
    server.run()
