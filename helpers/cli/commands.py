"""What each command does."""

import argparse
import io
import sys
from collections.abc import Sequence
from contextlib import nullcontext

from ..classroom.worksheet import write_worksheets
from ..files.shipped import notebooks
from ..language import FOLDERS, prose, speaking, spoken, tr
from ..version import __version__
from . import launch
from .arguments import DEFAULT_FOLDER, language_of, parse


def _worksheet(arguments: argparse.Namespace) -> None:
    sheets, key, marking, table = write_worksheets(
        arguments.out,
        arguments.count,
        arguments.seed,
        masked=arguments.masked,
        balanced=arguments.balanced,
        with_code=arguments.with_code,
    )
    print(
        tr(
            "問題: {sheets}\n解答: {key}\n採点表: {marking}\n採点表（Excel 用）: {table}",
            sheets=sheets,
            key=key,
            marking=marking,
            table=table,
        )
    )
    print(tr("HTML はブラウザで開き、A4 で印刷してください。"))


def _site(arguments: argparse.Namespace) -> None:
    from ..site.build import build
    from ..site.serve import listening, serve

    out = arguments.out
    # The port is opened first, so that one in use is reported before the slow build.
    port = listening(out, arguments.host, arguments.port) if arguments.serve else nullcontext()
    with port as server:
        print(tr("Web 版を作っています…"), flush=True)
        build(out, with_gpt=arguments.with_gpt)
        print(tr("{out} に書き出しました。", out=out))
        if server:
            serve(server)


def _open(arguments: argparse.Namespace, options: Sequence[str]) -> None:
    folder = getattr(arguments, "folder", None) or DEFAULT_FOLDER.expanduser() / FOLDERS[spoken()]
    copied = launch.copy_notebooks(folder)
    kept = len(notebooks()) - len(copied)
    if copied or arguments.command == "init":
        untouched = tr("すでにある {kept} 冊は、そのままです。", kept=kept) if kept else ""
        print(
            prose(
                tr("{folder} に {count} 冊をコピーしました。", folder=folder, count=len(copied)),
                untouched,
            )
        )
    if arguments.command != "init":
        launch.open_jupyterlab(folder, options)


def _run(argv: Sequence[str]) -> None:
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
        file = error.filename or tr("ファイル")
        sys.exit(
            tr("{file} を読み書きできません（{cause}）。", file=file, cause=error.strerror or error)
        )


def main(argv: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a console without Japanese
    language, others = language_of(argv)
    with speaking(language):
        _run(others)
