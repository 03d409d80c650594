import httpx
import pytest

from hopweave import SettingsError
from hopweave.exports.viewer import server
from hopweave.services.verdicts import read_verdicts


@pytest.fixture
def client(address):
    with httpx.Client(base_url=f"{address}api/", trust_env=False, verify=False, timeout=60) as client:
        yield client


@pytest.fixture
def verdict(client):
    marks = {"valid": True, "unambiguous": False, "cross_modal": True, "via": "page"}
    content = client.get("evidence?id=odd").json()["content"]
    return {"question_id": "odd", "content": content, "reviewer": "ann", "created": "2026-01-01T10:00:00Z", **marks}


def test_filters_and_words_narrow_the_list_and_pages_cover_it(client, shards):
    def ids(**search):
        return [row["id"] for row in client.get("questions", params=search).json()["rows"]]

    wanted = [question.id for question in shards["natural"][1]]
    assert len(wanted) > 50
    assert [id for offset in range(0, len(wanted), 50) for id in ids(domain="natural", offset=offset)] == wanted
    assert ids(split="test", hops=2) == [question.id for question in shards["natural"][1] if question.hops == 2][:50]
    assert ids(text="SCORES? <script>", mode="image_set") == ["odd", "corrected", "broken", "stray"]
    kind = shards["natural"][1][0].kind
    assert ids(kind=kind) == [question.id for question in shards["natural"][1] if question.kind == kind][:50]
    assert ids(kind="table") == []
    assert ids(verified=True) == ["corrected"]
    assert ids(text=".*") == []


def test_a_wrong_request_is_explained(client):
    assert "hops" in client.get("questions?hops=many").json()["error"]
    assert client.get("questions?offset=-1").status_code == 400
    missing = client.get("sample?id=nothing")
    assert (missing.status_code, missing.json()["error"]) == (404, "version 1 has no question with the id nothing")


def test_the_proof_is_run_again_and_a_correction_is_not_called_proven(client, shards):
    ids = shards["natural"][1][0].id, "odd", "corrected", "broken"
    statuses = [client.get(f"evidence?id={id}").json()["proof"]["status"] for id in ids]
    assert statuses == ["proven", "unproven", "corrected", "failed"]


def test_only_the_images_of_samples_are_served(client, dataset, address):
    assert client.get("image?id=odd&number=1").content == dataset.image("media/t.png")
    assert [client.get(f"image?id=odd&number={number}").status_code for number in (0, 2)] == [404, 404]
    assert "under media/" in client.get("image?id=stray&number=1").json()["error"]
    for path in ("media/t.png", "paper.questions.parquet", "%2e%2e/routes.py"):
        assert client.get(address + path).status_code == 404


def test_other_sites_can_neither_read_nor_write(client, dataset, verdict):
    assert client.get("dataset", headers={"Host": "localhost.example.org"}).status_code == 403
    assert client.get("dataset", headers={"Origin": "http://example.org"}).status_code == 403
    for headers in ({}, {"Origin": "null"}, {"Origin": "http://127.0.0.1:1"}):
        assert client.post("verdicts", json=verdict, headers=headers).status_code == 403
    assert read_verdicts(dataset.store) == []
    assert "default-src 'none'; script-src 'self';" in client.get("dataset").headers["Content-Security-Policy"]


def test_a_verdict_is_stored_once_and_only_for_what_was_shown(client, dataset, address, verdict):
    def send(**changes):
        return client.post("verdicts", json=verdict | changes, headers={"Origin": address.rstrip("/")}).status_code

    assert [send(content="other"), send(reviewer=" "), send(valid="maybe"), send(created="now")] == [400] * 4
    assert [send(), send()] == [200, 200]
    assert [(one.question_id, one.unambiguous) for one in read_verdicts(dataset.store)] == [("odd", False)]


def test_it_listens_on_loopback_and_names_a_port_that_is_taken():
    with server.listen(0) as listener:
        host, port = listener.getsockname()
        with pytest.raises(SettingsError, match=f"port {port} cannot be used"):
            server.listen(port)
    assert host == "127.0.0.1"
