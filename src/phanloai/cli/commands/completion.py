import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from phanloai.cli import options


@options.command(
    "phanloai completion bash >> ~/.bashrc",
    "phanloai completion zsh >> ~/.zshrc",
    "phanloai completion fish > ~/.config/fish/completions/phanloai.fish",
)
@click.argument("shell", type=click.Choice(("bash", "zsh", "fish"), case_sensitive=False))
@click.pass_context
def command(ctx: click.Context, shell: str) -> None:
    """It prints a script. Add that to your shell's start-up file once, then open a new terminal."""
    completer = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}[shell]
    click.echo(completer(ctx.find_root().command, {}, "phanloai", "_PHANLOAI_COMPLETE").source())
