"""A plain file server for a built site, under a sub-path, for the browser tests and benchmarks."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Thread
from typing import Any, BinaryIO


@dataclass
class Site:
    folder: Path
    url: str = ""
    asked: list[str] = field(default_factory=list)
    sent: list[Path] = field(default_factory=list)  # every file that was sent whole
    held: dict[str, Event] = field(default_factory=dict)  # by name: not sent until this is set
    broken: set[str] = field(default_factory=set)  # by name: answered with an error
    cut: set[str] = field(default_factory=set)  # by name: the line drops after a few bytes
    down: Event = field(default_factory=Event)  # while it is set, nothing is answered
    vary: str = ""  # the header Vary of every answer
    redirects: bool = False  # from page.html to page, as Cloudflare Pages does
    rewrite: Callable[[bytes], bytes] | None = None  # what the host does to each page's HTML


@contextmanager
def served(folder: Path) -> Iterator[Site]:
    site = Site(folder)

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self) -> None:
            if site.down.is_set():
                return
            site.asked.append(self.path)
            name = self.path.rpartition("/")[2]
            if name in site.held:
                site.held[name].wait(120)
            with suppress(ConnectionError):
                self.send_error(503) if name in site.broken else super().do_GET()

        def end_headers(self) -> None:
            if site.vary:
                self.send_header("Vary", site.vary)
            super().end_headers()

        def copyfile(self, source: Any, target: Any) -> None:
            is_cut = self.path.rpartition("/")[2] in site.cut
            super().copyfile(io.BytesIO(source.read(1000)) if is_cut else source, target)

        def translate_path(self, path: str) -> str:
            file = super().translate_path(path)
            return f"{file}.html" if site.redirects and Path(f"{file}.html").is_file() else file

        def send_head(self) -> io.BytesIO | BinaryIO | None:
            short = re.sub(r"(index)?\.html$", "", self.path)
            if site.redirects and short != self.path:
                self.send_response(308)
                self.send_header("Location", short)
                self.end_headers()
                return None
            file = Path(self.translate_path(self.path))
            if site.rewrite and file.suffix == ".html":
                self.send_response(200)
                self.send_header("Content-Type", "text/html")
                self.end_headers()
                return io.BytesIO(site.rewrite(file.read_bytes()))
            return super().send_head()

        def log_request(self, code: object = "", size: object = "") -> None:
            if code == 200:
                site.sent.append(Path(self.translate_path(self.path)))

        def log_message(self, format: str, *args: object) -> None:
            """Silent."""

    handler = partial(Handler, directory=str(folder.parent.parent))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        site.url = f"http://127.0.0.1:{server.server_port}/{folder.parent.name}/{folder.name}/"
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()
