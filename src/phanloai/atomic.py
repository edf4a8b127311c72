"""Writing a file so that a crash, a full disk or Ctrl-C leaves the earlier one whole."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from phanloai.errors import OutputError


@contextmanager
def writing(path: object, advice: str = "Free some space or choose another place") -> Iterator[None]:
    """An OSError in the block becomes an OutputError that names `path`."""
    try:
        yield
    except OSError as error:
        cause = "it is a file, or is under one" if isinstance(error, FileExistsError) else error.strerror or error
        raise OutputError(f"Cannot write {path}: {cause}. {advice}.") from error


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` once the block ends without an error."""
    target = Path(os.path.realpath(path))
    if Path(path).exists() and not Path(path).is_file():
        raise OutputError(f"Cannot write {path}: it is a folder or a device. Give the name of a file.")
    draft = target.with_name(f".phanloai-{os.urandom(6).hex()}.part")
    with writing(path), ExitStack() as cleanup:
        target.parent.mkdir(parents=True, exist_ok=True)
        cleanup.callback(draft.unlink, missing_ok=True)
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
