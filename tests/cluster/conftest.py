import logging

import msgspec
import pytest
from click.testing import CliRunner
from distributed import Client, LocalCluster

from phanloai import load
from phanloai.cli import main


@pytest.fixture(scope="module")
def cluster():
    """Two real one-thread worker processes on loopback. It must end with its tests, as it also silences `caplog`."""
    load().classify(["Giá vàng tăng mạnh"])  # compiled once, not by each worker
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        silence_logs=logging.CRITICAL,
    ) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def client(cluster):
    with Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture
def phanloai():
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def make_data(tmp_path, monkeypatch, examples):
    """Writes `data/part-N.jsonl` in a working folder that the workers do not share. Every third record has no id."""
    monkeypatch.chdir(tmp_path)

    def make(partitions=3, articles=10):
        (tmp_path / "data").mkdir()
        for part in range(partitions):
            numbers = range(part * articles, (part + 1) * articles)
            records = [{"id": str(n) if n % 3 else None, "text": examples[n % len(examples)][0]} for n in numbers]
            (tmp_path / f"data/part-{part}.jsonl").write_bytes(b"\n".join(map(msgspec.json.encode, records)))

    return make


@pytest.fixture
def as_classify_gives(phanloai, tmp_path):
    """Whether a result has the bytes that `classify` writes for the partition."""

    def same(partition, result, *options):
        expected = tmp_path / f"expected.{result.rpartition('.')[2]}"
        assert phanloai("classify", partition, "-o", expected, *options).exit_code in (0, 1)
        return (tmp_path / result).read_bytes() == expected.read_bytes()

    return same
