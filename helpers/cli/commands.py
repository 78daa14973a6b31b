"""The commands and their arguments."""

import argparse
import io
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from .. import __version__
from ..classroom.worksheet import write_worksheets
from . import launch

DEFAULT_FOLDER = Path("~/attention-notebooks")


def _folder(text: str) -> Path:
    return Path(text).expanduser()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="attention-companion",
        description="『ゼロから理解するTransformer』第 8 章の副教材。コマンドを省くと open と同じです。",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="command", title="コマンド")
    passed_on = "--port=8890 や --no-browser などのオプションは、{}に渡されます。"

    opening = commands.add_parser(
        "open",
        help="ノートブックを用意して JupyterLab で開く",
        epilog=passed_on.format(" JupyterLab "),
    )
    opening.add_argument(
        "folder", metavar="DIR", type=_folder, nargs="?", help=f"省くと {DEFAULT_FOLDER}"
    )

    init = commands.add_parser("init", help="9 冊のノートブックをコピーする（上書きはしない）")
    init.add_argument("folder", metavar="DIR", type=_folder)

    present = commands.add_parser(
        "present", help="コードを隠し、実行済みの状態で見せる", epilog=passed_on.format(" Voilà ")
    )
    present.add_argument("section", metavar="節", help="8.2 から 8.10 まで")
    present.add_argument(
        "--dir", dest="folder", type=_folder, help="編集したノートブックのあるフォルダ"
    )

    sheets = commands.add_parser("worksheet", help="1 人ずつ違う手計算のプリントと、解答を作る")
    sheets.add_argument("--count", type=int, default=40, help="枚数（省くと 40）")
    sheets.add_argument(
        "--seed", type=int, default=1, help="同じ数なら、同じ問題になります（省くと 1）"
    )
    sheets.add_argument("--masked", action="store_true", help="因果マスクつきの問題にする")
    sheets.add_argument(
        "--out", metavar="DIR", type=_folder, required=True, help="書き出すフォルダ"
    )

    site = commands.add_parser("site", help="ブラウザだけで動く Web 版を作る")
    site.add_argument("--out", metavar="DIR", type=_folder, required=True, help="書き出すフォルダ")
    site.add_argument("--serve", action="store_true", help="作ったあと、配信する")
    site.add_argument(
        "--host", default="127.0.0.1", help="省くと、このパソコンだけ。教室に配るなら 0.0.0.0"
    )
    site.add_argument("--port", type=int, default=8000, help="省くと 8000")
    return parser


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


def _run(arguments: argparse.Namespace, options: Sequence[str]) -> None:
    if arguments.command == "worksheet":
        sheets, key = write_worksheets(
            arguments.out, arguments.count, arguments.seed, masked=arguments.masked
        )
        print(f"問題: {sheets}\n解答: {key}\nブラウザで開き、A4 で印刷してください。")
        return
    if arguments.command == "site":
        _site(arguments)
        return
    if arguments.command == "present":
        launch.present(arguments.section, arguments.folder, options)
        return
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
    parser = _parser()
    arguments, options = parser.parse_known_args(argv)
    if options and arguments.command not in (None, "open", "present"):
        parser.error(f"使えない引数です: {' '.join(options)}")
    try:
        _run(arguments, options)
    except ValueError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"{error.filename} を読み書きできません（{error.strerror}）。")
