"""Memory and widgets, in the kernel and the page, over 5,000 moves and 200 changes of d_k."""

from tools.browser import bring_into_view, jupyterlab

# Moves a slider and waits for the board, in the page itself, so that 5,000 take a few minutes.
MOVE = """async (lab, [name, count, run]) => {
  for (let at = 0; at < count; at++) {
    const changed = new Promise((resolve) => {
      const observer = new MutationObserver(() => resolve(observer.disconnect()));
      observer.observe(lab.querySelector(".ac-board"), {subtree: true, childList: true, characterData: true});
    });
    const slider = lab.querySelector(`[data-control="${name}"]`);
    slider.stepUp(Math.floor(at / run) % 2 ? -1 : 1);
    slider.dispatchEvent(new Event("input", {bubbles: true}));
    await changed;
  }
}"""
# Jupyter itself remembers the signatures of up to 65,536 messages; those are not the lab's.
ASK = """async () => {
  const code = `get_ipython().kernel.session.digest_history.clear(); gc.collect()
print(psutil.Process().memory_info().rss / 1e6, sys.getallocatedblocks(), len(widget._instances))`;
  const run = jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute({code});
  let text = "";
  run.onIOPub = (message) => text += message.content.text ?? "";
  await run.done;
  return text;
}"""


def main() -> None:
    setup = (
        "import gc, psutil, sys\nfrom ipywidgets.widgets import widget\nfrom helpers import labs"
    )
    with jupyterlab() as jupyter, jupyter.notebook(jupyter.write(setup, "labs.worked()")) as page:
        lab, tools = page.locator(".attention-lab"), page.context.new_cdp_session(page)
        bring_into_view(lab)
        print(f"{'':14} kernel MB  Python blocks  widgets  page heap MB  DOM nodes")
        readings = []
        for name, moves, changes in (("after warm-up", 500, 20), ("after the run", 5000, 200)):
            lab.evaluate(MOVE, ["W_Q:0:1", moves, 10])
            lab.evaluate(MOVE, ["d_k", changes, 5])
            page.wait_for_timeout(1000)
            tools.send("HeapProfiler.collectGarbage")
            heap = tools.send("Runtime.getHeapUsage")["usedSize"] / 1e6
            readings.append(
                [
                    *map(float, page.evaluate(ASK).split()),
                    heap,
                    tools.send("Memory.getDOMCounters")["nodes"],
                ]
            )
            print("{:14} {:9.1f} {:14.0f} {:8.0f} {:13.1f} {:10.0f}".format(name, *readings[-1]))
        ratios = (after / before for before, after in zip(*readings, strict=True))
        print("{:14} {:9.3f} {:14.3f} {:8.3f} {:13.3f} {:10.3f}".format("ratio", *ratios))


if __name__ == "__main__":
    main()
