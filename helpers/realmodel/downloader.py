"""The program that download.py runs: `downloader.py CACHE REPOSITORY REVISION FILE...`.

It prints how many bytes of a file have arrived, a line at a time. If it fails, its last line is the
error. It imports nothing of `helpers`, which only the kernel may know how to find.
"""

import io
import os
import signal
import sys
from typing import Any

from huggingface_hub import hf_hub_download
from tqdm import tqdm


class Bar(tqdm):
    def __init__(self, *args: Any, **options: Any) -> None:
        options.pop("name", None)
        always = {"disable": False, "mininterval": 0, "miniters": 1}
        super().__init__(*args, **options | always, file=io.StringIO())

    def display(self, *args: Any, **options: Any) -> None:
        try:
            print(int(self.n), flush=True)
        except OSError:  # the kernel has gone
            os._exit(1)


def main(cache: str, repository: str, revision: str, *names: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Jupyter sends this to interrupt a cell
    try:
        for name in names:
            hf_hub_download(repository, name, revision=revision, cache_dir=cache, tqdm_class=Bar)
    except Exception as error:  # the hub passes on whatever its HTTP client raises
        cause = error.__cause__ or error  # the hub's own error only blames the connection
        print(f"{type(cause).__name__}:", *str(cause).split())
        sys.exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
