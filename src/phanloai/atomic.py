"""Writing a file so that a crash, a full disk or Ctrl-C leaves the earlier one whole."""

import errno
import functools
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from phanloai.drafts import delete_abandoned, new_draft
from phanloai.errors import OutputError
from phanloai.messages import cause_in_vietnamese

_ADVICE = {
    (errno.ENOSPC, errno.EDQUOT): "Free some space or choose another place",
    (errno.EFBIG,): "Write less at once, or choose a place that allows larger files",
    # Windows reports a file that another program has open in the same way as one that is forbidden.
    (errno.EACCES, errno.EPERM): "Close it if it is open in a program such as Excel, or check its folder's permissions",
    (errno.EBUSY, errno.ETXTBSY): "Close the program that is using it, or choose another name",
    (errno.EROFS,): "Choose a place that can be written to",
    (errno.ENAMETOOLONG,): "Choose a shorter name",
    (errno.EINVAL, errno.EILSEQ): "Choose a name without special characters",
    (errno.EEXIST, errno.ENOTDIR): "Choose another folder",
    (errno.EMFILE, errno.ENFILE): "Close some programs, or raise the limit on open files",
    (errno.EIO, errno.ESTALE, errno.ENODEV, errno.ENXIO): "Check that the disk is connected and working",
}


@contextmanager
def writing(path: object) -> Iterator[None]:
    """An OSError in the block becomes an OutputError that names `path`, with advice that fits the cause."""
    try:
        yield
    except OSError as error:
        cause = "it is a file, or is under one" if isinstance(error, FileExistsError) else error.strerror or error
        advice = next((advice for codes, advice in _ADVICE.items() if error.errno in codes), "Choose another place")
        raise OutputError(
            f"Cannot write {path}: {cause}. {advice}.",
            vietnamese=f"Không ghi được {path}: {cause_in_vietnamese(error)}. Hãy kiểm tra đĩa và quyền ghi vào"
            " thư mục đó.",
            on_page=f"Cannot write {path}: {cause}. Check its disk, and that you may write to its folder.",
        ) from error


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path` once the block ends without an error."""
    with writing(path):
        target = Path(os.path.realpath(path))
        if Path(path).exists() and not Path(path).is_file():
            raise OutputError(
                f"Cannot write {path}: it is a folder or a device. Give the name of a file.",
                vietnamese=f"Không ghi được {path}, vì đó là thư mục hoặc thiết bị. Hãy chuyển nó đi nơi khác.",
                on_page=f"Cannot write {path}: it is a folder or a device. Move it away.",
            )
        target.parent.mkdir(parents=True, exist_ok=True)
        _clean_once(target.parent, second=int(time.monotonic()))
        with new_draft(target.parent) as draft:
            with draft.file as file:
                if target.exists():
                    draft.path.chmod(target.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.path.replace(target)


@functools.lru_cache
def _clean_once(folder: Path, second: int) -> None:
    """Once a second at most: listing a folder for each of its many files would take quadratic time."""
    delete_abandoned(folder)
