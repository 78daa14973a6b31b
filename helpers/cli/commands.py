"""What each command does."""

import argparse
import io
import sys
from collections.abc import Sequence
from contextlib import nullcontext

from .. import __version__
from ..classroom.worksheet import write_worksheets
from . import launch
from .arguments import DEFAULT_FOLDER, parse


def _worksheet(arguments: argparse.Namespace) -> None:
    sheets, key, marking, table = write_worksheets(
        arguments.out,
        arguments.count,
        arguments.seed,
        masked=arguments.masked,
        balanced=arguments.balanced,
        with_code=arguments.with_code,
    )
    print(f"問題: {sheets}\n解答: {key}\n採点表: {marking}\n採点表（Excel 用）: {table}")
    print("HTML はブラウザで開き、A4 で印刷してください。")


def _site(arguments: argparse.Namespace) -> None:
    from ..web.build import build
    from ..web.serve import listening, serve

    out = arguments.out
    with (
        listening(out, arguments.host, arguments.port)
        if arguments.serve
        else nullcontext() as server
    ):
        print("Web 版を作っています…", flush=True)
        build(out)
        print(f"{out} に書き出しました。")
        if server:
            serve(server)


def _open(arguments: argparse.Namespace, options: Sequence[str]) -> None:
    folder = getattr(arguments, "folder", None) or DEFAULT_FOLDER.expanduser()
    copied = launch.copy_notebooks(folder)
    kept = len(launch.notebooks()) - len(copied)
    if copied or arguments.command == "init":
        untouched = f"すでにある {kept} 冊は、そのままです。" if kept else ""
        print(f"{folder} に {len(copied)} 冊をコピーしました。{untouched}")
    if arguments.command != "init":
        launch.open_jupyterlab(folder, options)


def main(argv: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a console without Japanese
    arguments, options = parse(argv, __version__)
    try:
        if arguments.command == "worksheet":
            _worksheet(arguments)
        elif arguments.command == "site":
            _site(arguments)
        elif arguments.command == "present":
            from .present import present

            present(arguments.section, arguments.folder, options)
        else:
            _open(arguments, options)
    except ValueError as error:
        sys.exit(str(error))
    except OSError as error:
        file = error.filename or "ファイル"
        sys.exit(f"{file} を読み書きできません（{error.strerror or error}）。")
