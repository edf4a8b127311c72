from typing import Any

import click

from phanloai.cli import options
from phanloai.cli.archive_options import db_option, model_option
from phanloai.cli.console import say

_PASSWORD = "Ask visitors for this. Required if other machines can connect.  [default: $PHANLOAI_PASSWORD]"


@options.command("phanloai serve", "phanloai serve --db news.db --port 8080 --open")
@db_option
@model_option
@click.option(
    "--port", "-p", type=click.IntRange(0, 65535), default=8000, show_default=True, help="The port. 0 picks a free one."
)
@click.option("--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="The address to listen on.")
@click.option("--password", "--token", envvar="PHANLOAI_PASSWORD", metavar="SECRET", help=_PASSWORD)
@options.name_option("--allow-host", "names", multiple=True, help="A host name that visitors use. May be repeated.")
@click.option("--open", "open_browser", is_flag=True, help="Open the first page in your browser.")
def command(open_browser: bool, **chosen: Any) -> None:
    """It starts a web server on this machine. There you can also see how a text is classified step by step, and learn
    from a spreadsheet. Programs can use its HTTP API, which the page /api describes.
    """
    from phanloai.web.server import Server

    server = Server(**chosen)
    say(f"Archive: {server.archive}")
    say(f"The reading room is at {server.url} (Ctrl+C stops it).")
    if open_browser:
        click.launch(server.url)
    server.run()
