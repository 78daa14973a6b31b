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
            "Worksheets: {sheets}\nKey: {key}\nMarking sheet: {marking}\nMarking sheet for Excel: {table}",
            sheets=sheets,
            key=key,
            marking=marking,
            table=table,
        )
    )
    print(tr("Open the HTML files in a browser, and print them on A4."))


def _site(arguments: argparse.Namespace) -> None:
    from ..site.build import build
    from ..site.serve import listening, serve

    out = arguments.out
    # The port is opened first, so that one in use is reported before the slow build.
    port = listening(out, arguments.host, arguments.port) if arguments.serve else nullcontext()
    with port as server:
        print(tr("Building the web edition…"), flush=True)
        build(out, with_gpt=arguments.with_gpt)
        print(tr("Written to {out}.", out=out))
        if server:
            serve(server)


def _open(arguments: argparse.Namespace, options: Sequence[str]) -> None:
    folder = getattr(arguments, "folder", None) or DEFAULT_FOLDER.expanduser() / FOLDERS[spoken()]
    copied = launch.copy_notebooks(folder)
    kept = len(notebooks()) - len(copied)
    if copied or arguments.command == "init":
        untouched = tr("Already there, and left alone: {kept}.", kept=kept) if kept else ""
        print(
            prose(
                tr("Notebooks copied to {folder}: {count}.", folder=folder, count=len(copied)),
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
        file = error.filename or tr("A file")
        sys.exit(
            tr(
                "{file} cannot be read or written ({cause}).",
                file=file,
                cause=error.strerror or error,
            )
        )


def main(argv: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a console without Japanese
    language, others = language_of(argv)
    with speaking(language):
        _run(others)
