import gzip
import json
import os
import shutil
import signal
import socket
import threading
from dataclasses import replace
from pathlib import Path

import dask
import pyarrow.json
import pytest
from distributed import WorkerPlugin
from pyarrow import parquet

from phanloai import Model, PhanloaiError, load, train
from phanloai.cluster import task
from phanloai.cluster.partitions import find_partitions
from phanloai.cluster.results import Results
from phanloai.cluster.spreading import spread
from phanloai.cluster.workers import connected


def names(partitions):
    return sorted(Path(name).stem for name in partitions)


def visible(folder="out"):
    return sorted(path.name for path in Path(folder).glob("[!.]*"))


@pytest.mark.parametrize("options", [(), ("--explain", "--min-confidence", "0.9")])
def test_each_result_is_what_classify_gives(phanloai, cluster, make_data, as_classify_gives, options):
    make_data()
    Path("data/năm=2024").mkdir()
    parquet.write_table(pyarrow.json.read_json("data/part-0.jsonl"), "data/năm=2024/a b.parquet")
    Path("data/part-1.jsonl.gz").write_bytes(gzip.compress(Path("data/part-2.jsonl").read_bytes()))
    shutil.copytree("data/năm=2024", "data/_temporary")
    result = phanloai("spread", "data", "-o", "out", "--scheduler", cluster.scheduler_address, *options)
    assert (result.exit_code, result.stdout) == (0, "")
    assert "Labelled 50 articles. Wrote 5 results to out. Skipped 1 other file." in result.stderr
    assert as_classify_gives("data/part-0.jsonl", "out/part-0.jsonl", *options)
    assert as_classify_gives("data/part-1.jsonl", "out/part-1.jsonl.jsonl", *options)
    assert as_classify_gives("data/part-1.jsonl.gz", "out/part-1.jsonl.gz.jsonl", *options)
    assert as_classify_gives("data/năm=2024/a b.parquet", "out/năm=2024/a b.parquet", *options)


def test_a_result_names_the_second_topic(client, make_data):
    make_data(1)
    headlines = ["Giá vàng tăng mạnh", "Đội tuyển bóng đá thắng trận", "Xe du lịch", "Học phí bác sĩ", "Khách sạn"]
    expected = [list(prediction.also) for prediction in load().classify(headlines)]
    assert any(expected) and not all(expected)
    Path("data/part-0.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in headlines))
    for output_format, read in (("jsonl", pyarrow.json.read_json), ("parquet", parquet.read_table)):
        spread("data", output_format, scheduler=client, output_format=output_format)
        assert read(f"{output_format}/part-0.{output_format}")["also"].to_pylist() == expected


def test_a_worker_starts_no_threads_of_its_own(make_data, monkeypatch):
    make_data(1)
    record = {"title": "Giá vàng tăng mạnh " * 20, "text": "Ngân hàng giảm lãi suất. " * 20}
    Path("data/part-0.jsonl").write_text(f"{json.dumps(record)}\n" * 1000)
    monkeypatch.setenv("PHANLOAI_THREADS", "2")
    model, threads = load(), set()
    predict = model.predictor.predict

    def watched(*arguments):
        threads.add(threading.current_thread())
        return predict(*arguments)

    monkeypatch.setattr(model.predictor, "predict", watched)
    recipe = task.Recipe(task.version(), model.fingerprint, None, False, None)
    with (results := Results("out", "data")).locked():
        draft = task.perform(results.plan(find_partitions("data", None).partitions[0], recipe), model)
    assert (draft.receipt.labelled, threads) == (1000, {threading.current_thread()})


def test_a_rerun_does_only_what_is_missing_or_changed(client, make_data, as_classify_gives):
    make_data(6)
    spread("data", "out", scheduler=client)
    untouched = Path("out/part-0.jsonl").stat()
    Path("data/part-0.jsonl").touch()
    Path("out/part-1.jsonl").unlink()
    Path("out/part-2.jsonl").write_bytes(Path("out/part-2.jsonl").read_bytes()[:-50])
    Path("out/.phanloai/receipts/part-3.jsonl.receipt").write_text("[")
    edited, before = Path("data/part-4.jsonl"), Path("data/part-4.jsonl").stat()
    edited.write_bytes(edited.read_bytes().replace(b'"id":"40"', b'"id":"99"'))
    os.utime(edited, ns=(before.st_atime_ns, before.st_mtime_ns))
    Path("data/part-5.jsonl").unlink()

    report = spread("data", "out", scheduler=client)
    assert (names(report.kept), names(report.written)) == (["part-0"], ["part-1", "part-2", "part-3", "part-4"])
    assert Path("out/part-0.jsonl").stat().st_mtime_ns == untouched.st_mtime_ns
    assert all(as_classify_gives(f"data/part-{part}.jsonl", f"out/part-{part}.jsonl") for part in range(5))
    assert [path.name for path in report.set_aside] == ["part-5.jsonl.old"]
    assert "part-5.jsonl" not in visible()
    assert len(spread("data", "out", scheduler=client, min_confidence=0.5).written) == 5


def test_an_interrupted_run_leaves_no_result_of_another_model(client, make_data, as_classify_gives, examples):
    def interrupt(finished, description, total):
        yield next(finished)
        raise KeyboardInterrupt

    make_data()
    other = train(examples[::2])
    other.save("other.model")
    spread("data", "out", scheduler=client)
    with pytest.raises(KeyboardInterrupt):
        spread("data", "out", other, scheduler=client, progress=interrupt)
    assert len(visible()) == 1
    report = spread("data", "out", other, scheduler=client)
    assert (len(report.kept), len(report.written)) == (1, 2)
    assert all(as_classify_gives(f"data/{name}", f"out/{name}", "--model", "other.model") for name in visible())
    assert not list(Path("out").rglob("*.old"))


def test_a_bad_partition_or_record_costs_only_itself(phanloai, cluster, make_data, as_classify_gives):
    make_data()
    command = "spread", "data", "-o", "out", "--scheduler", cluster.scheduler_address
    packed = gzip.compress(Path("data/part-2.jsonl").read_bytes())
    Path("data/cut.jsonl.gz").write_bytes(packed)
    assert phanloai(*command).exit_code == 0
    Path("data/cut.jsonl.gz").write_bytes(packed[:-100])
    Path("data/junk.parquet").write_text("junk")
    Path("data/part-1.jsonl").write_bytes(Path("data/part-1.jsonl").read_bytes() + b"\n{broken\n")
    for _ in range(2):
        result = phanloai(*command)
        assert result.exit_code == 1
        for fault in ("cut.jsonl.gz: The compressed", "junk.parquet: It is not Parquet", "part-1.jsonl:11: "):
            assert fault in result.stderr
    assert visible() == ["part-0.jsonl", "part-1.jsonl", "part-2.jsonl"]
    assert as_classify_gives("data/part-1.jsonl", "out/part-1.jsonl")
    assert phanloai(*command, "--text-column", "body").exit_code == 2


def test_a_killed_worker_loses_nothing_and_each_process_gets_the_model_once(
    cluster, client, make_data, as_classify_gives, tmp_path
):
    arrivals, killed = tmp_path / "arrivals", []

    def arrive(*parts):
        with arrivals.open("a") as file:
            print(os.getpid(), file=file)
        return Model(*parts)

    class Watched(Model):
        def __reduce__(self):
            return arrive, (self.settings, self.parameters)

    def kill_one(finished, description, total):
        yield next(finished)
        busy = max(cluster.scheduler.workers.values(), key=lambda worker: len(worker.processing))
        assert busy.processing
        killed.append(busy.pid)
        os.kill(busy.pid, getattr(signal, "SIGKILL", signal.SIGTERM))
        yield from finished
        client.wait_for_workers(2, timeout=60)
        for address in client.nthreads():
            client.submit(os.getpid, workers=[address], pure=False).result()

    make_data(12, 600)
    report = spread("data", "out", Watched(load().settings, load().parameters), scheduler=client, progress=kill_one)
    assert (len(report.written), report.failed) == (12, {})
    assert all(as_classify_gives(f"data/{name}", f"out/{name}") for name in visible())
    living = list(client.run(os.getpid).values())
    assert len(living) == 2
    assert sorted(map(int, arrivals.read_text().split())) == sorted(killed + living)
    assert not list(Path("out").rglob("*.part"))
    assert not any(name.startswith("phanloai") for name in cluster.scheduler.worker_plugins)


def test_a_partition_that_kills_its_workers_takes_no_other_along(cluster, client, make_data, monkeypatch):
    class Fatal(WorkerPlugin):
        def setup(self, worker):
            from phanloai.cluster import workers

            self.perform = perform = workers.perform
            workers.perform = lambda job, model: os._exit(1) if "part-0" in job.partition.name else perform(job, model)

        def teardown(self, worker):
            from phanloai.cluster import workers

            workers.perform = self.perform

    make_data(6)
    monkeypatch.setattr(cluster.scheduler, "allowed_failures", 1)  # fewer restarts than with Dask's own 3
    client.register_plugin(Fatal(), name="fatal")
    try:
        report = spread("data", "out", scheduler=client)
    finally:
        client.unregister_worker_plugin("fatal")
    assert (names(report.failed), len(report.written)) == (["part-0"], 5)
    assert "died" in report.failed[str(Path("data/part-0.jsonl"))]


def test_the_command_starts_a_cluster_of_its_own(phanloai, make_data, as_classify_gives):
    make_data(1)
    assert phanloai("spread", "data", "-o", "out", "--format", "parquet").exit_code == 0
    assert as_classify_gives("data/part-0.jsonl", "out/part-0.parquet")


def test_its_own_cluster_is_private():
    with connected(None, 1, 2, tasks=5) as client:
        scheduler = client.cluster.scheduler
        assert list(client.nthreads().values()) == [2]
        assert all(address.startswith("tls://127.0.0.1:") for address in (scheduler.address, *scheduler.workers))
        assert scheduler.http_server.address == "127.0.0.1"
        assert not scheduler.http_application.wildcard_router.rules[1:]


@pytest.fixture
def planned(make_data):
    """A task of several batches."""
    make_data(1, 3_000)
    results, [partition] = Results("out", "data"), find_partitions("data", None).partitions
    with results.locked():
        yield results.plan(partition, task.Recipe(task.version(), load().fingerprint, None, False, None))


def test_a_task_starts_no_thread(planned, monkeypatch):
    monkeypatch.setenv("PHANLOAI_THREADS", "4")
    monkeypatch.setattr(threading.Thread, "start", lambda thread: pytest.fail(f"{thread.name} was started"))
    assert task.perform(planned, load()).receipt.labelled == 3_000


def test_a_partition_that_changes_while_it_is_read_gets_no_result(planned):
    class Meddling(Model):
        def classify_articles(self, articles, **options):
            os.utime(planned.partition.path, (1, 1))
            return super().classify_articles(articles, **options)

    with pytest.raises(PhanloaiError, match="changed while"):
        task.perform(planned, Meddling(load().settings, load().parameters))


def test_a_worker_that_is_set_up_differently_says_so(planned):
    with pytest.raises(PhanloaiError, match="Install the same"):
        task.perform(replace(planned, recipe=replace(planned.recipe, version="0")), load())
    with pytest.raises(PhanloaiError, match="Mount the folders"):
        task.perform(replace(planned, drafts=Path("elsewhere")), load())


def test_two_runs_do_not_share_a_folder(planned):
    with pytest.raises(PhanloaiError, match="Another run"):
        spread("data", "out")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("missing", "-o", "out"), "Cannot find missing"),
        (("data/part-0.jsonl", "-o", "out"), "not a folder"),
        (("empty", "-o", "out"), "No partitions in empty"),
        (("data", "-o", "data"), "within the data set"),
        (("data", "-o", "data/out"), "within the data set"),
        (("data", "-o", "copy"), "is not a result"),
        (("data", "-o", "copy/part-0.jsonl"), "Cannot write"),
        (("data", "-o", "out", "--workers", "0"), "1 or more"),
        (("data", "-o", "out", "--scheduler", ""), "address is empty"),
    ],
)
def test_what_cannot_be_done_is_refused_in_one_line(phanloai, make_data, arguments, message):
    make_data(1)
    Path("empty").mkdir()
    shutil.copytree("data", "copy")
    articles = Path("data/part-0.jsonl").read_bytes()
    result = phanloai("spread", *arguments)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert message in result.stderr
    assert Path("data/part-0.jsonl").read_bytes() == Path("copy/part-0.jsonl").read_bytes() == articles


def test_a_scheduler_that_does_not_answer(phanloai, make_data):
    make_data(1)
    with socket.socket() as held, dask.config.set({"distributed.comm.timeouts.connect": "200ms"}):
        held.bind(("127.0.0.1", 0))
        result = phanloai("spread", "data", "-o", "out", "--scheduler", f"127.0.0.1:{held.getsockname()[1]}")
    assert result.exit_code == 2
    assert "Cannot reach a Dask scheduler" in result.stderr
