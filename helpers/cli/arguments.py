"""The command line. run.py loads this before any install: standard library only."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from ..language import FOLDERS, LANGUAGES, N_, spoken, tr

DEFAULT_FOLDER = Path("~/attention-notebooks")


def _folder(text: str) -> Path:
    return Path(text).expanduser()


def _parser(version: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="attention-companion",
        description=tr(
            "An interactive companion to Transformer attention. With no command, it opens JupyterLab."
        ),
        epilog=tr(
            "With no command, run.py opens the notebooks beside it. Its test command runs the tests."
        ),
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version}")
    commands = parser.add_subparsers(dest="command", title=tr("commands"))
    passed_on = N_("Options such as --port=8890 and --no-browser go to {server}.")

    opening = commands.add_parser(
        "open",
        help=tr("copy the notebooks if needed, and open them in JupyterLab"),
        epilog=tr(passed_on, server="JupyterLab"),
    )
    opening.add_argument(
        "folder",
        metavar="DIR",
        type=_folder,
        nargs="?",
        help=tr("default: {folder}", folder=DEFAULT_FOLDER / FOLDERS[spoken()]),
    )
    opening.add_argument("--port", help=argparse.SUPPRESS)  # or 8890 in `--port 8890` would be DIR

    init = commands.add_parser("init", help=tr("copy the notebooks (never replaces a file)"))
    init.add_argument("folder", metavar="DIR", type=_folder)

    present = commands.add_parser(
        "present",
        help=tr("show the labs alone, sized for a projector"),
        epilog=tr(passed_on, server="Voilà"),
    )
    present.add_argument("section", metavar=tr("SECTION"), help=tr("from 8.1 (the tour) to 8.11"))
    present.add_argument(
        "--dir", dest="folder", type=_folder, help=tr("a folder of edited notebooks")
    )

    sheets = commands.add_parser(
        "worksheet", help=tr("make a different worksheet for each student, and the keys")
    )
    sheets.add_argument("--count", type=int, default=40, help=tr("how many (default: 40)"))
    sheets.add_argument(
        "--seed",
        type=int,
        default=1,
        help=tr("the same number gives the same problems (default: 1)"),
    )
    sheets.add_argument("--masked", action="store_true", help=tr("set problems with a causal mask"))
    sheets.add_argument(
        "--balanced",
        action="store_true",
        help=tr("skip problems that are too easy, such as those with a repeated row of A"),
    )
    sheets.add_argument(
        "--no-code",
        dest="with_code",
        action="store_false",
        help=tr("leave off the worksheet code, which reveals the answers; for graded work"),
    )
    sheets.add_argument(
        "--out", metavar="DIR", type=_folder, required=True, help=tr("the folder to write to")
    )

    site = commands.add_parser("site", help=tr("build the web edition, which needs only a browser"))
    site.add_argument(
        "--out", metavar="DIR", type=_folder, required=True, help=tr("the folder to write to")
    )
    site.add_argument(
        "--with-gpt",
        action="store_true",
        help=tr("add GPT-2’s weights (about 250 MB); the first time, this downloads 548 MB"),
    )
    site.add_argument("--serve", action="store_true", help=tr("serve it after building"))
    site.add_argument(
        "--host",
        default="127.0.0.1",
        help=tr("default: this computer only; use 0.0.0.0 for a classroom"),
    )
    site.add_argument("--port", type=int, default=8000, help=tr("default: 8000"))
    # `language_of` reads --lang. It is added here only so that the help lists it.
    for command in (parser, *commands.choices.values()):
        command.add_argument("--lang", choices=LANGUAGES, help=tr("the language (default: ja)"))
    return parser


def language_of(argv: Sequence[str] | None) -> tuple[str, list[str]]:
    """--lang, wherever it stands, and the other arguments. The help itself depends on it."""
    parser = argparse.ArgumentParser(prog="attention-companion", add_help=False, allow_abbrev=False)
    parser.add_argument("--lang", choices=LANGUAGES, default="ja")
    found, others = parser.parse_known_args(argv)
    return found.lang, others


def parse(argv: Sequence[str], version: str) -> tuple[argparse.Namespace, list[str]]:
    """The arguments, and the options to pass on to a server. Exits on --help or a mistake."""
    parser = _parser(version)
    arguments, options = parser.parse_known_args(argv)
    if options and arguments.command not in (None, "open", "present"):
        parser.error(tr("unknown arguments: {names}", names=" ".join(options)))
    if arguments.command == "open" and arguments.port:
        options.append(f"--port={arguments.port}")
    return arguments, options
