from phanloai.cache import cache_folder
from phanloai.cli import options
from phanloai.cli.console import progress, say


@options.command("phanloai prepare", "PHANLOAI_CACHE=/opt/phanloai phanloai prepare")
def command() -> None:
    """Without this, each command compiles the code that it needs the first time that you use it. Run it after
    installing or upgrading, or when you build a container. Afterwards the cache may be read-only, and other users may
    share it.
    """
    from phanloai.preparation import prepare

    prepare(progress)
    say(f"Everything is compiled, in {cache_folder()}.")
