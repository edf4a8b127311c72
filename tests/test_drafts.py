import errno
import os
import subprocess
import sys

import pytest

from phanloai.atomic import replacing
from phanloai.drafts import delete_abandoned
from phanloai.errors import OutputError
from phanloai.output.sorting import Sorter
from phanloai.topics import TopicRegistry

HOLDER = """
import pathlib, sys
from phanloai.drafts import new_draft, temporary_folder
place = pathlib.Path(sys.argv[1])
with new_draft(place) as draft, temporary_folder(place) as folder:
    (folder / "article.txt").touch()
    draft.file.close()
    print(flush=True)
    input()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps a new draft for a minute")
@pytest.mark.parametrize("clean", [delete_abandoned, lambda folder: Sorter(folder.parent, TopicRegistry(["xe"]))])
def test_only_the_drafts_of_a_dead_process_are_deleted(tmp_path, clean):
    folder = tmp_path / TopicRegistry(["xe"]).folders()["xe"]
    folder.mkdir()
    for name in ("film.part", ".phanloai-notes.part", ".phanloai-0123456789abcdef.part.txt"):
        (folder / name).touch()
    (folder / ".phanloai-0123456789abcdef.part").symlink_to(folder / "film.part")
    (folder / ".phanloai-fedcba9876543210.part.d").symlink_to(tmp_path)
    others = set(folder.iterdir())
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLDER, folder], **pipes) as holder:
        holder.stdout.readline()
        clean(folder)
        assert len(set(folder.iterdir()) - others) == 3
        holder.kill()
    clean(folder)
    assert set(folder.iterdir()) == others


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        (errno.EACCES, "open in a program such as Excel"),
        (errno.EBUSY, "Close the program"),
        (errno.EROFS, "can be written to"),
        (errno.EIO, "disk is connected"),
        (errno.ENOSPC, "Free some space"),
        (errno.EXDEV, "Choose another place"),
    ],
)
def test_the_advice_fits_the_cause(tmp_path, code, advice):
    with pytest.raises(OutputError, match=advice) as raised, replacing(tmp_path / "topics.csv"):
        raise OSError(code, os.strerror(code))
    assert ("Free some space" in str(raised.value)) == (code == errno.ENOSPC)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("name", "advice"), [("x" * 300, "shorter name"), ("file/topics.csv", "another folder")])
def test_an_impossible_name_gets_its_own_advice(tmp_path, name, advice):
    (tmp_path / "file").touch()
    with pytest.raises(OutputError, match=advice), replacing(tmp_path / name):
        pass
