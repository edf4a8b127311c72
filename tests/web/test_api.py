import json

import pytest
from click.testing import CliRunner

from phanloai.cli import main

TEXTS = ["Giá vàng tăng mạnh\nNhà đầu tư chốt lời.", "doi tuyen bong da thang tran", "12345"]


def test_classify_answers_what_the_command_prints(client):
    arguments = [part for text in TEXTS for part in ("--text", text)]
    printed = CliRunner().invoke(main, ["classify", "--explain", "--format", "jsonl", *arguments]).stdout
    expected = [json.loads(line) | {"id": place} for place, line in enumerate(printed.splitlines())]
    assert client.post("/api/classify", json={"texts": TEXTS, "explain": True}).json == expected
    assert client.post("/api/classify", json={"texts": []}).json == []


def test_a_large_batch_keeps_its_order(client):
    records = client.post("/api/classify", json={"texts": TEXTS * 1500}).json
    assert [record["id"] for record in records] == list(range(4500))
    assert [record["topic"] for record in records] == ["kinh-doanh", "the-thao", None] * 1500


@pytest.mark.parametrize(
    "body", [b"", b"[]", b'{"texts": "a"}', b'{"texts": [1]}', b'{"texts": ["\xff"]}', b'{"texts": ' + b"[" * 5000]
)
def test_a_bad_body_gets_advice(client, body):
    response = client.post("/api/classify", data=body)
    assert response.status_code == 400
    assert '{"texts"' in response.json["error"]


@pytest.mark.parametrize(
    ("path", "status"),
    [("?limit=0", 400), ("?day=7/11", 400), ("?day=9999-12-31", 400), ("?after=x", 400), ("/" + "9" * 30, 404)],
)
def test_a_bad_address_gets_a_message(client, path, status):
    response = client.get(f"/api/articles{path}")
    assert (response.status_code, list(response.json)) == (status, ["error"])


def test_the_description_is_true(client):
    description = client.get("/api/openapi.json").json
    rules = {rule.rule.replace("<int:number>", "{id}") for rule in client.application.url_map.iter_rules()}
    assert {rule for rule in rules if rule.startswith(("/api/", "/health"))} == {
        *description["paths"],
        "/api/openapi.json",
    }
    schemas = description["components"]["schemas"]
    assert client.get("/api/articles/1").json.keys() == schemas["Article"]["properties"].keys() - {"excerpt"}
    found = client.get("/api/articles?q=người").json
    assert found["articles"][0].keys() == schemas["Article"]["properties"].keys() - {"text"}
    answer = description["paths"]["/api/articles"]["get"]["responses"]["200"]["content"]["application/json"]
    assert found.keys() == answer["schema"]["properties"].keys()
    assert client.get("/api/articles").json["articles"][0].keys() == set(schemas["Article"]["required"])
    assert client.post("/api/classify", json={"texts": TEXTS}).json[0].keys() == set(schemas["Prediction"]["required"])


def test_a_null_costs_only_itself(client):
    null, gold = client.post("/api/classify", json={"texts": [None, TEXTS[0]]}).json
    assert (null["topic"], null["reason"], gold["topic"]) == (None, "The text has no words.", "kinh-doanh")
