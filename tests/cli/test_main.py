import json
import os
import pkgutil
import re
import shlex
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import click
import pytest

from phanloai.cli import SECTIONS, commands, main
from phanloai.model.model import load
from scripts.cli_reference import PAGE, reference

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and pipes")
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
RECORD = json.dumps({"text": "Đội chủ nhà thắng trận chung kết"}).encode() + b"\n"


def test_the_reference_is_the_real_help():
    assert PAGE.read_text("utf-8") == reference(), "Run: python -m scripts.cli_reference"


def test_every_help_has_examples_of_its_command_before_the_options_and_they_parse():
    for path, text in re.findall(r"(?s)## (.*?)\n\n```text\n(.*?)```", reference()):
        examples = re.search(r"(?s)\nExamples:\n(.*?)\n\nOptions:", text)[1].splitlines()
        for example in examples:
            assert path in example
            command, words = main, shlex.split(example.partition(" phanloai ")[2].partition(" >")[0])
            while words and isinstance(command, click.Group) and not words[0].startswith("-"):
                command = command.get_command(None, words.pop(0))
            command.make_context(path, words)


def test_help_imports_no_heavy_library():
    code = """
import sys, click
before = set(sys.modules)
from phanloai.cli import main
main(["--help"], standalone_mode=False)
print(*{name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names, file=sys.stderr)
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert set(result.stderr.split()) <= {b"phanloai", b"click", b"lazy_loader", b"_missing_stdlib_info"}
    assert result.stdout.index(b"\n  classify") < result.stdout.index(b"\n  train")


def test_quick_commands_import_no_compiler_and_retrain_no_scikit_learn():
    code = """
import sys
from phanloai.cli.commands import export, feeds, prune, status, subjects, table, topics
assert not {"numba", "scipy"} & {*sys.modules}
from phanloai.cli.commands import retrain
assert "sklearn" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_version(phanloai):
    assert phanloai("--version").stdout == f"phanloai {version('phanloai')}\n"


@pytest.mark.parametrize(
    ("typed", "advice"), [("clasify", "Did you mean 'classify'?"), (".", "phanloai classify '.'"), ("zzz", "train")]
)
def test_a_wrong_command_gets_advice(phanloai, typed, advice):
    result = phanloai(typed)
    assert result.exit_code == 2
    assert advice in result.stderr


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("phanloai cla", "classify"),
        ("phanloai train --keep no", "nouns"),
        ("phanloai compare --select ig,c", "ig,chi2"),
    ],
)
def test_tab_completes_commands_and_choices(phanloai, start, words, offered):
    assert "_PHANLOAI_COMPLETE=zsh_complete" in phanloai("completion", "zsh").stdout
    asked = {"_PHANLOAI_COMPLETE": "bash_complete", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
    assert start(env=asked).communicate()[0].split() == [f"plain,{offered}".encode()]


@pytest.mark.parametrize("env", [ASCII_LOCALE, {"PYTHONIOENCODING": "cp1252"}])
def test_output_is_utf8_in_any_locale(start, model_file, env):
    output, _ = start("classify", "-m", model_file, "--text", "Thủ môn cản phá quả phạt đền", env=env).communicate()
    assert "Thể thao" in output.decode()
    assert "Thủ môn cản phá" in output.decode()
    assert "Giá vàng" in start("--help", env=env).communicate()[0].decode()


@posix_only
def test_a_closed_pipe_ends_quietly_but_sorting_is_finished(start, model_file, tmp_path):
    (tmp_path / "in.jsonl").write_bytes(RECORD * 600)
    with start("classify", "in.jsonl", "-m", model_file, "--sort-into", "out", cwd=tmp_path) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141
    assert len(list(tmp_path.glob("out/*/*.txt"))) == 600


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [["--help"], ["topics"]])
def test_a_full_disk_is_one_line(start, arguments):
    with Path("/dev/full").open("wb") as full:
        process = start(*arguments, stdout=full)
    assert process.communicate()[1] == b"Error: Cannot write the output: No space left on device. Free some space.\n"
    assert process.returncode == 2


@posix_only
@pytest.mark.parametrize("option", [["--sort-into", "out"], ["-o", "out/topics.csv"]])
def test_a_file_that_does_not_fit_is_not_left_half_written(start, model_file, sample, tmp_path, option):
    import resource

    arguments = ["classify", sample / "xe", "-m", model_file]
    assert start(*arguments).communicate()[0]  # Anything to compile is cached before files are limited.
    limited = {"cwd": tmp_path, "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))}
    process = start(*arguments, *option, env={"PYTHONDONTWRITEBYTECODE": "1"}, **limited)
    assert process.communicate()[1].splitlines()[-1].startswith(b"Error: Cannot ")
    assert process.returncode == 2
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


@posix_only
def test_ctrl_c_leaves_the_earlier_file_and_no_traceback(start, model_file, tmp_path):
    (tmp_path / "out.csv").write_text("earlier")
    heeding = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with start("classify", "-m", model_file, "-o", tmp_path / "out.csv", stdin=subprocess.PIPE, **heeding) as process:
        process.stdin.write(RECORD * 50_000)  # More than a pipe holds, so the command is at work after this.
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1] == b"Interrupted.\n"
    assert process.returncode == 130
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_a_stopped_run_leaves_no_draft_after_the_next(start, model_file, tmp_path, name):
    number, temporary = getattr(signal, name), tmp_path / "temporary"
    temporary.mkdir()
    options = {"env": {"TMPDIR": str(temporary)}, "preexec_fn": lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)}
    arguments = ["classify", "-m", model_file, "-o", tmp_path / "out.xlsx"]
    with start(*arguments, stdin=subprocess.PIPE, **options) as process:
        process.stdin.write(RECORD * 50_000)
        process.stdin.flush()
        assert list(tmp_path.glob("*.part")) and list(temporary.iterdir())
        process.send_signal(number)
        assert process.communicate()[1] == b""
    assert process.returncode == -number
    if name == "SIGKILL":
        start(*arguments, "--text", "giá vàng", **options).communicate()
        (tmp_path / "out.xlsx").unlink()
    assert list(tmp_path.rglob("*")) == [temporary]


def test_a_scheduled_job_without_a_path_is_told_so(start):
    process = start("classify")
    assert b"Give files or folders" in process.communicate()[1]
    assert process.returncode == 2


def test_vietnamese_columns_and_folders_keep_their_letters_in_an_ascii_locale(start, tmp_path):
    (tmp_path / "a.csv").write_text("Nội dung,Mục\nbóng đá,Bóng\nbóng đá,Bóng\nô tô,Xe\nô tô,Xe\n", "utf-8")
    for topic, text in (("Thể thao", "bóng đá"), ("Xe cộ", "ô tô")):
        (tmp_path / "news" / topic).mkdir(parents=True)
        (tmp_path / "news" / topic / "a.txt").write_text(text, "utf-8")
    for arguments in (
        ["table", "train", "a.csv", "--target", "Mục", "--categorical", "Nội dung", "-o", "table.model"],
        ["train", "a.csv", "news", "--text-column", "Nội dung", "--label-column", "Mục", "-o", "news.model"],
    ):
        process = start(*arguments, env=ASCII_LOCALE, cwd=tmp_path)
        assert b"Wrote" in process.communicate()[1] and process.returncode == 0
    assert set(load(tmp_path / "news.model").topics) == {"Bóng", "Xe", "Thể thao", "Xe cộ"}


def test_every_command_module_is_in_the_help():
    modules = {module.name for module in pkgutil.iter_modules(commands.__path__)}
    assert modules == {name for section in SECTIONS.values() for name in section}
