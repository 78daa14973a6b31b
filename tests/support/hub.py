"""A stand-in for the model hub, which the real client library talks to."""

import hashlib
import select
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event

from helpers.realmodel.source import WEIGHTS

FIRST_BYTES = 25_000_000  # the client reports whole blocks of 10 MiB: 3% of BERT, 4% of GPT-2


class Hub(ThreadingHTTPServer):
    """Serves the files in `folder`, or zeros. Without `go`, the weights stall after their first bytes."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.folder = None
        self.broken = False
        self.bare = False  # as a mirror that leaves out the hub's own header
        self.asked, self.sent = [], []
        self.go, self.hung_up = Event(), Event()


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub = self.server
        if "/resolve/" not in self.path:  # now and then, the client asks for things of its own
            return self.send_error(404)
        *_, revision, name = self.path.split("/")
        hub.asked.append(name)
        if hub.broken:
            return self.send_error(403)
        size = FIRST_BYTES + 1 if name == WEIGHTS else 1
        if hub.folder:
            size = (hub.folder / name).stat().st_size
        self.send_response(200)
        if not hub.bare:
            self.send_header("X-Repo-Commit", revision)
        self.send_header("ETag", hashlib.sha256(f"{name} {size}".encode()).hexdigest())
        self.send_header("Content-Length", size)
        self.end_headers()
        return size

    def do_GET(self):
        hub, name = self.server, self.path.rpartition("/")[2]
        if not (size := self.do_HEAD()):
            return
        hub.sent.append(name)
        content = memoryview((hub.folder / name).read_bytes() if hub.folder else bytes(size))
        try:
            self.wfile.write(content[:FIRST_BYTES])
            while name == WEIGHTS and not hub.go.is_set():
                if select.select([self.connection], [], [], 0.01)[0]:
                    return hub.hung_up.set()
            self.wfile.write(content[FIRST_BYTES:])
        except ConnectionError:
            hub.hung_up.set()

    def log_message(self, format, *args):
        """Silent."""
