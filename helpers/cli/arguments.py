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
            "『ゼロから理解するTransformer』第 8 章の副教材。コマンドを省くと、JupyterLab が開きます。"
        ),
        epilog=tr(
            "run.py は、コマンドを省くと、その隣の notebooks フォルダを開きます。test でテストも実行できます。"
        ),
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version}")
    commands = parser.add_subparsers(dest="command", title=tr("コマンド"))
    passed_on = N_("--port=8890 や --no-browser などのオプションは、{server} に渡されます。")

    opening = commands.add_parser(
        "open",
        help=tr("ノートブックを用意して JupyterLab で開く"),
        epilog=tr(passed_on, server="JupyterLab"),
    )
    opening.add_argument(
        "folder",
        metavar="DIR",
        type=_folder,
        nargs="?",
        help=tr("省くと {folder}", folder=DEFAULT_FOLDER / FOLDERS[spoken()]),
    )
    opening.add_argument("--port", help=argparse.SUPPRESS)  # or 8890 in `--port 8890` would be DIR

    init = commands.add_parser("init", help=tr("ノートブックをコピーする（上書きはしない）"))
    init.add_argument("folder", metavar="DIR", type=_folder)

    present = commands.add_parser(
        "present",
        help=tr("ラボだけを、プロジェクター用に大きく映す"),
        epilog=tr(passed_on, server="Voilà"),
    )
    present.add_argument("section", metavar=tr("節"), help=tr("8.1（ツアー）から 8.11 まで"))
    present.add_argument(
        "--dir", dest="folder", type=_folder, help=tr("編集したノートブックのあるフォルダ")
    )

    sheets = commands.add_parser("worksheet", help=tr("1 人ずつ違う手計算のプリントと、解答を作る"))
    sheets.add_argument("--count", type=int, default=40, help=tr("枚数（省くと 40）"))
    sheets.add_argument(
        "--seed", type=int, default=1, help=tr("同じ数なら、同じ問題になります（省くと 1）")
    )
    sheets.add_argument("--masked", action="store_true", help=tr("因果マスクつきの問題にする"))
    sheets.add_argument(
        "--balanced", action="store_true", help=tr("A の行が同じになるなど、易しすぎる問題を除く")
    )
    sheets.add_argument(
        "--no-code",
        dest="with_code",
        action="store_false",
        help=tr("問題コード（入力すると答えが見える）をプリントに載せない。成績をつける課題向け"),
    )
    sheets.add_argument(
        "--out", metavar="DIR", type=_folder, required=True, help=tr("書き出すフォルダ")
    )

    site = commands.add_parser("site", help=tr("ブラウザだけで動く Web 版を作る"))
    site.add_argument(
        "--out", metavar="DIR", type=_folder, required=True, help=tr("書き出すフォルダ")
    )
    site.add_argument(
        "--with-gpt",
        action="store_true",
        help=tr("GPT-2 の重み（約 250 MB）も入れる。初回は 548 MB をダウンロードします"),
    )
    site.add_argument("--serve", action="store_true", help=tr("作ったあと、配信する"))
    site.add_argument(
        "--host", default="127.0.0.1", help=tr("省くと、このパソコンだけ。教室に配るなら 0.0.0.0")
    )
    site.add_argument("--port", type=int, default=8000, help=tr("省くと 8000"))
    # `language_of` reads --lang. It is added here only so that the help lists it.
    for command in (parser, *commands.choices.values()):
        command.add_argument(
            "--lang", choices=LANGUAGES, help=tr("言語（省くと ja）。English: --lang en")
        )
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
        parser.error(tr("使えない引数です: {names}", names=" ".join(options)))
    if arguments.command == "open" and arguments.port:
        options.append(f"--port={arguments.port}")
    return arguments, options
