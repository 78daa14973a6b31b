"""GPT-2 in the web edition: a 14-token prompt, one more word, and a head switched off."""

import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from helpers.site.build import build
from tools.browser import browsing
from tools.site import served

# Each begins with another token, so that nothing is kept from the one before.
PROMPTS = [
    f"{first} Anna and Tom went to the park, Tom gave a ball to"
    for first in ("When", "After", "While", "Before", "As", "Once")
]


def main() -> None:
    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch, browsing() as browser:
        build(folder := Path(scratch) / "a" / "site", with_gpt=True)
        with served(folder) as site:
            page = browser.new_page()
            page.goto(f"{site.url}en/embed/gpt.html")
            lab = page.locator(".attention-lab[data-live]")
            box, busy = lab.locator('[data-typed="own"]'), lab.locator("progress")

            def timed(name: str, act: Callable[[], None]) -> None:
                start = time.perf_counter()
                act()
                while not busy.count():
                    page.wait_for_timeout(5)
                while busy.count():
                    page.wait_for_timeout(5)
                times[name].append(time.perf_counter() - start)

            def press(action: str) -> Callable[[], None]:
                return lambda: lab.locator(f'[data-action="{action}"]').dispatch_event("click")

            box.fill(PROMPTS[0], timeout=120_000)
            box.press("Enter")
            timed("download from localhost, and the first prompt", press("download"))
            for prompt in PROMPTS[1:]:
                box.fill(prompt)
                timed("a 14-token prompt", lambda: box.press("Enter"))
                for layer in (0, 9):
                    lab.locator(f'[data-cell="push:{layer}:6"]').click()
                    timed(f"a head of layer {layer} off", press("switch"))
                timed("one more word", press("append"))
    whole = statistics.median(times["a 14-token prompt"])
    for name, runs in times.items():
        print(
            f"{name:48} {statistics.median(runs):5.2f} s  {statistics.median(runs) / whole:5.2f} ×"
        )


if __name__ == "__main__":
    main()
