"""What Hopweave sends to S3, as a server on loopback sees it."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from hopweave.services.buckets import ensure_bucket
from hopweave.services.store import Store
from tests.servers import pointed_at


class Recorder(BaseHTTPRequestHandler):
    """It has no bucket, and takes every PUT."""

    protocol_version = "HTTP/1.1"

    def do_PUT(self):
        self.server.puts.append((self.headers, self.rfile.read(int(self.headers.get("Content-Length", 0)))))
        self.answer(200, b"")

    def do_GET(self):
        self.answer(404, b"<Error><Code>NoSuchBucket</Code><Message>none</Message></Error>")

    def do_HEAD(self):
        self.answer(404, b"")

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        """Keeps the access log out of the tests' output."""


@pytest.fixture
def puts(monkeypatch, tmp_path):
    for name in ("AWS_REGION", "AWS_DEFAULT_REGION", "AWS_PROFILE", "AWS_REQUEST_CHECKSUM_CALCULATION"):
        monkeypatch.delenv(name, raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Recorder) as server:
        server.puts = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        environment = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.server_port}",
            "AWS_ACCESS_KEY_ID": "dummy",
            "AWS_SECRET_ACCESS_KEY": "dummy",
            "AWS_CONFIG_FILE": str(tmp_path / "none"),
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        with pointed_at(SimpleNamespace(environment=environment)):
            yield server.puts
        server.shutdown()


@pytest.mark.parametrize("variable", ["AWS_REGION", "AWS_DEFAULT_REGION"])
@pytest.mark.parametrize("region", ["eu-west-1", "us-east-1"])
def test_a_new_bucket_is_made_in_the_users_region(puts, monkeypatch, variable, region):
    monkeypatch.setenv(variable, region)
    ensure_bucket("s3://new-bucket/dataset")
    ((headers, body),) = puts
    assert f"/{region}/s3/" in headers["Authorization"]
    assert (f"<LocationConstraint>{region}<".encode() in body) == (region != "us-east-1")


@pytest.mark.parametrize("wanted", [False, True])
def test_an_upload_has_no_checksum_unless_the_user_asks(puts, monkeypatch, wanted):
    if wanted:
        monkeypatch.setenv("AWS_REQUEST_CHECKSUM_CALCULATION", "when_supported")
    Store("s3://bucket/dataset").write("a", b"content")
    ((headers, _),) = puts
    assert any("checksum" in name.lower() for name in headers) == wanted
