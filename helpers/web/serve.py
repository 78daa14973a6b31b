"""Serve a built site to a room, and say where it is."""

import socket
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
import segno


class _Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    extensions_map = {".js": "text/javascript", ".css": "text/css"}  # Windows may say text/plain

    def handle(self) -> None:
        with suppress(ConnectionError):  # a phone left in the middle of a download
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """The QR code stays on screen."""


class _Server(ThreadingHTTPServer):
    request_queue_size = 256  # forty phones scan the code at once


def listening(folder: Path, host: str, port: int) -> ThreadingHTTPServer:
    try:
        return _Server((host, port), partial(_Handler, directory=str(folder)))
    except (OSError, OverflowError, TypeError) as error:
        raise ValueError(
            f"{host} のポート {port} では配信できません（{error}）。--host や --port を変えてください。"
        ) from None


def _hosts(host: str) -> list[str]:
    """0.0.0.0 is no address to hand out: those of this machine's networks are."""
    if host != "0.0.0.0":
        return [host]
    every = (entry for entries in psutil.net_if_addrs().values() for entry in entries)
    own = [entry.address for entry in every if entry.family == socket.AF_INET]
    return [host for host in own if not host.startswith(("127.", "169.254."))] or ["127.0.0.1"]


def serve(server: ThreadingHTTPServer) -> None:
    bound, port = server.socket.getsockname()
    for host in _hosts(bound):
        address = f"http://{host}:{port}/"
        segno.make_qr(address).terminal(compact=True)
        print(address)
    if bound.startswith("127."):
        print("このパソコンでだけ開けます。教室に配るには、--host 0.0.0.0 を付けてください。")
    print("終わるには Ctrl+C を押してください。", flush=True)
    with suppress(KeyboardInterrupt):
        server.serve_forever()
