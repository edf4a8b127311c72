"""The commands under `topics`. Each imports the archive only when it runs, as `topics` alone needs none."""

import shlex
from typing import Any

import click

from phanloai.cli import options
from phanloai.cli.archive_options import db_option
from phanloai.cli.console import say
from phanloai.strings import well_formed

_topic_options = options.combined(
    click.argument("topic", type=well_formed), db_option, options.model_option_with("the one in use")
)


@options.command('phanloai topics rename xe "Ô tô - Xe máy"')
@_topic_options
@click.argument("name", type=well_formed)
def rename(**chosen: Any) -> None:
    """Give a topic another name.

    TOPIC is its name or its label. The label does not change.
    """
    from phanloai.nightly.topic_editing import rename_topic

    say(f"Renamed. The topic's label is still {rename_topic(**chosen)}.")


@options.command("phanloai topics merge bat-dong-san kinh-doanh")
@_topic_options
@click.argument("into", type=well_formed)
def merge(topic: str, **chosen: Any) -> None:
    """Merge the topic TOPIC into the topic INTO.

    Give each by name or label. `topics restore` undoes it.
    """
    from phanloai.nightly.topic_editing import merge_topic

    say(f"Merged into {merge_topic(topic, **chosen)}. To undo it: phanloai topics restore {shlex.quote(topic)}")


@options.command("phanloai topics remove du-lich")
@_topic_options
def remove(topic: str, **chosen: Any) -> None:
    """Remove a topic, and move its articles to the other topics.

    TOPIC is its name or its label. `topics restore` undoes it.
    """
    from phanloai.nightly.topic_editing import remove_topic

    say(f"Removed {remove_topic(topic, **chosen)}. To undo it: phanloai topics restore {shlex.quote(topic)}")


@options.command("phanloai topics restore du-lich")
@_topic_options
def restore(**chosen: Any) -> None:
    """Bring back a topic that was merged or removed.

    TOPIC is its name or its label.
    """
    from phanloai.nightly.topic_editing import restore_topic

    advice = "If a model was adopted without it, `phanloai retrain` learns it again"
    say(f"Restored {restore_topic(**chosen)}, with its corrections. {advice}.")


COMMANDS = (rename, merge, remove, restore)
