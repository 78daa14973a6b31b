"""A notebook in an IPython shell of this process, and its page as following.js would show it."""

import re
import sys
from contextlib import contextmanager
from unittest.mock import patch

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from tests.support.board import send

DIMMED = "dimmed"


class Kernel:
    def __init__(self, shell):
        self.shell, self.variables, self.saved = shell, shell.user_ns, {}

    def run(self, source, name=None):
        """Run a cell. One with the `name` of an earlier cell takes its place."""
        name = name or source
        with patch.object(self.shell.displayhook, "write_format_data") as written:
            result = self.shell.run_cell(source, cell_id=name)
        result.raise_error()
        self.saved[name] = written.call_args.args[0].get("text/html", "") if written.called else ""
        if "follow(" in source:
            self.lab = result.result
        return result.result

    def page(self, *, rested=True):
        """The HTML of each cell's result, or DIMMED."""
        if rested:
            send(self.lab, "rest")
        outputs = self.lab.get_state("_frame")["_frame"]["page"].get("outputs")

        def shown(saved):
            key = re.match('<div data-follows="(.*?)"', saved)
            return outputs.get(key[1], DIMMED) or saved if key and outputs is not None else saved

        return {name: shown(saved) for name, saved in self.saved.items()}


@contextmanager
def kernel():
    config = Config({"HistoryManager": {"enabled": False}})
    main, shell = sys.modules["__main__"], InteractiveShell.instance(config=config, user_ns={})
    try:
        yield Kernel(shell)
    finally:
        InteractiveShell.clear_instance()
        sys.modules["__main__"] = main
