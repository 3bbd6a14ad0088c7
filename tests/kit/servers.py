"""Real HTTP servers on loopback, whose replies a test writes."""

import contextlib
import json
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict  # With lower-case names.
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Response:
    body: bytes | str | dict | list | Iterable[bytes] = b""  # An iterator is sent piece by piece.
    status: int = 200
    headers: dict = field(default_factory=dict)


class Server(ThreadingTCPServer):
    """`with Server(lambda request: Response(...)) as server`, then use `server.url` and `server.requests`."""

    allow_reuse_address = daemon_threads = True
    request_queue_size = 128

    def __init__(self, respond, host="127.0.0.1"):
        super().__init__((host, 0), Handler)
        self.respond = respond
        self.requests = []
        self.url = f"http://{host}:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_GET(self):
        target = urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        sent = self.rfile.read(int(headers.get("content-length", 0)))
        if len(sent) < int(headers.get("content-length", 0)):
            return  # The client was killed.
        request = Request(self.command, target.path, dict(parse_qsl(target.query)), headers, sent)
        self.server.requests.append(request)
        response = self.server.respond(request)
        body, kind = response.body, "text/html; charset=utf-8"
        if isinstance(body, dict | list):
            body, kind = json.dumps(body), "application/json"
        body = body.encode() if isinstance(body, str) else body
        length = {"Content-Length": str(len(body))} if isinstance(body, bytes) else {}
        self.send_response(response.status)
        for name, value in ({"Content-Type": kind} | length | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        for piece in [body] if isinstance(body, bytes) else body:
            self.wfile.write(piece)

    do_POST = do_GET

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


class SocksProxy(Server):
    """Speaks SOCKS 5, and has `site` answer whichever host is asked for. `hosts` lists those."""

    def __init__(self, site):
        super().__init__(None)
        self.site, self.hosts, self.address = site, [], self.url.removeprefix("http://")

    def finish_request(self, client, address):
        client.recv(16)
        client.sendall(b"\x05\x00")
        asked = client.recv(300)
        self.hosts.append(asked[5 : 5 + asked[4]].decode())
        client.sendall(b"\x05\x00\x00\x01" + bytes(6))
        self.site.finish_request(client, address)
