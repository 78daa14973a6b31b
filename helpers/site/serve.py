"""Serve a built site to a room, and say where it is."""

import io
import os
import socket
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Semaphore
from typing import Any

import psutil
import segno

from ..language import FOLDERS, spoken, tr, user_error
from .offline import LASTING


class _Handler(SimpleHTTPRequestHandler):
    timeout = 5  # for a request to arrive. The connection closes with its answer.
    extensions_map = {".js": "text/javascript", ".css": "text/css"}  # Windows may say text/plain

    def handle(self) -> None:
        with suppress(ConnectionError):  # a phone left in the middle of a download
            super().handle()

    def send_response(self, code: int, message: str | None = None) -> None:
        self.connection.settimeout(60)  # a crowded network may pause a download
        super().send_response(code, message)
        lasting = code < 400 and LASTING.search(self.path)
        self.send_header("Cache-Control", "max-age=31536000" if lasting else "no-cache")

    def log_message(self, format: str, *args: object) -> None:
        """Log nothing, so that the QR code stays on screen."""


class _Server(ThreadingHTTPServer):
    request_queue_size = 256  # forty phones scan the code at once
    allow_reuse_address = os.name != "nt"  # on Windows it would let two servers share a port
    # Each connection holds a socket and a file, and macOS allows a process 256. The others queue.
    _free_slots = Semaphore(100)

    def process_request(self, request: Any, client_address: Any) -> None:
        self._free_slots.acquire()
        super().process_request(request, client_address)

    def shutdown_request(self, request: Any) -> None:
        super().shutdown_request(request)
        self._free_slots.release()


def listening(folder: Path, host: str, port: int) -> ThreadingHTTPServer:
    try:
        return _Server((host, port), partial(_Handler, directory=str(folder)))
    except (OSError, OverflowError, TypeError) as error:
        raise user_error(
            "Port {port} on {host} cannot be served ({error}). Change --host or --port.",
            host=host,
            port=port,
            error=error,
        ) from None


def _hosts(host: str) -> dict[str, str]:
    """The addresses to hand out, each with a label. For 0.0.0.0, those of the network adapters."""
    if host != "0.0.0.0":
        return {host: ""}
    up = [name for name, adapter in psutil.net_if_stats().items() if adapter.isup]
    return {
        entry.address: f"  ({name})"
        for name in up
        for entry in psutil.net_if_addrs().get(name, ())
        if entry.family == socket.AF_INET and not entry.address.startswith(("127.", "169.254."))
    } or {"127.0.0.1": "  " + tr("(not connected to a network)")}


def _print_qr(address: str) -> None:
    """segno prints the light squares as blocks, so it needs white on black, whatever the theme."""
    if os.name == "nt":
        os.system("")  # switches an old console's colours on
    blocks = io.StringIO()
    segno.make_qr(address).terminal(blocks, compact=True)
    for line in blocks.getvalue().splitlines():
        print(f"\x1b[38;5;231;48;5;16m{line}\x1b[0m")


def serve(server: ThreadingHTTPServer) -> None:
    bound, port = server.socket.getsockname()
    for host, adapter in _hosts(bound).items():
        address = f"http://{host}:{port}/{FOLDERS[spoken()]}"
        _print_qr(address)
        print(f"↑ {address}{adapter}")
    if bound.startswith("127."):
        print(tr("This opens only on this computer. To serve a classroom, add --host 0.0.0.0."))
    print(tr("Press Ctrl+C to stop."), flush=True)
    with suppress(KeyboardInterrupt):
        server.serve_forever()
