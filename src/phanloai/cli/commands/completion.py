"""`phanloai completion`"""

import click

from phanloai.cli import options


@click.command(
    "completion",
    epilog=options.examples(
        "phanloai completion bash >> ~/.bashrc",
        "phanloai completion zsh >> ~/.zshrc",
        "phanloai completion fish > ~/.config/fish/completions/phanloai.fish",
    ),
)
@click.argument("shell", type=click.Choice(("bash", "zsh", "fish"), case_sensitive=False))
@click.pass_context
def command(ctx: click.Context, shell: str) -> None:
    """Print the script that makes Tab complete commands and options.

    Add it to your shell's start-up file once, then open a new terminal.
    """
    from click.shell_completion import BashComplete, FishComplete, ZshComplete

    completer = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}[shell]
    click.echo(completer(ctx.find_root().command, {}, "phanloai", "_PHANLOAI_COMPLETE").source())
