"""What the saved notebooks must hold."""

import ast
import re

import nbformat
import pytest

from helpers.book.printed import RESULTS
from helpers.files.marks import MARK
from helpers.files.notebook import FOLDED
from tests.support.lesson import LESSONS, PATHS, cells_of
from tools.refresh import PATHS as BOTH
from tools.refresh import TIMED

each_notebook = pytest.mark.parametrize(
    "path", BOTH, ids=lambda path: f"{path.parent.name}-{path.stem}"
)


def texts(cell):
    return [output.get("text") or output.data["text/plain"] for output in cell.outputs]


each_lesson = pytest.mark.parametrize(
    "path",
    [path for path in BOTH if path.name in {lesson.name for lesson in LESSONS}],
    ids=lambda path: f"{path.parent.name}-{path.stem}",
)
WORDS = {
    "notebooks": ("この節の目標", "## まとめ", "図: ", "ラボ「"),
    "en": ("**Goals**", "## Summary", "Figure: ", "Lab “"),
}


def prose_of(path):
    return "\n".join(cell.source for cell in cells_of(path, "markdown"))


def test_there_are_eleven_small_notebooks_in_each_language():
    assert [path.name for path in BOTH] == [path.name for path in PATHS] * 2
    assert [path.name[:4] for path in PATHS] == [f"8_{section:02}" for section in range(1, 12)]
    assert sum(path.stat().st_size for path in BOTH) < 2_200_000


def test_every_result_of_the_chapter_is_shown_agreeing():
    keys, differing = set(), set()
    for cell in (cell for path in PATHS for cell in cells_of(path, "code")):
        checked, shown = re.findall(r'\bcheck\(\s*"(.*?)"', cell.source), "\n".join(texts(cell))
        assert len(re.findall(r"^✓ .*本（8\.", shown, re.M)) == len(checked), cell.source
        assert "✗" not in shown and "False" not in shown, cell.source
        keys.update(checked)
        differing.update(re.findall("本の計算は.*", shown))
    assert keys == RESULTS.keys() and len(differing) == 9


@each_lesson
def test_a_lesson_has_goals_a_summary_and_a_figure(path):
    goals, summary, figure, _ = WORDS[path.parent.name]
    assert goals in prose_of(path) and summary in prose_of(path)
    assert any(text.startswith(figure) for cell in cells_of(path, "code") for text in texts(cell))


@each_notebook
def test_the_question_one_set_up_cell_and_the_lab_come_first(path):
    title, how_to_run, set_up, lab, *_ = nbformat.read(path, 4).cells
    assert re.fullmatch(r"# 8\.\d+ .*\n\n.*\*\*.*[?？。]\*\*.*", title.source)
    assert how_to_run.metadata.tags == ["how-to-run", "jupyter-only"]
    assert len(set_up.source.splitlines()) <= 6 and not set_up.outputs
    assert texts(lab)[0].startswith(WORDS[path.parent.name][3])
    assert "data:image/svg+xml" in lab.outputs[0].data["text/html"]


@each_notebook
def test_it_links_to_its_neighbours_and_the_book_and_every_link_has_its_anchor(path):
    prose, at = prose_of(path), BOTH.index(path) % len(PATHS)
    for neighbour in PATHS[max(at - 1, 0) : at + 2]:
        assert neighbour.name == path.name or f"({neighbour.name})" in prose
    assert f"/08-attention.md#8{at + 1}-" in prose or path.name.startswith("8_11")
    for other, name in re.findall(r"\]\(([\w.]*)#(.*?)\)", prose):
        assert f'<a id="{name}">' in prose_of(path.parent / (other or path.name)), name


@each_notebook
def test_the_markdown_is_plain_and_the_code_has_no_guards(path):
    assert set(re.findall(r"<(\w+(?: \w+)?)", prose_of(path))) <= {"a id", "details", "summary"}
    code = "".join(cell.source for cell in cells_of(path, "code"))
    assert not re.search(r"errstate|strict=|globals\(|in tokens else|\btry:", code)


@each_notebook
def test_a_picture_is_saved_once_and_with_its_alt_text(path):
    outputs = [output for cell in cells_of(path, "code") for output in cell.outputs]
    data = [output.data for output in outputs if "data" in output]
    images = re.findall("<img .*", "".join(bundle.get("text/html", "") for bundle in data))
    assert images and all(re.match('<img alt="[^"]', image) for image in images)
    assert not any("image/png" in bundle for bundle in data)


@each_notebook
def test_saved_outputs_are_clean_and_all_compared(path):
    assert not re.search(
        r'widget-view|"widgets"|-0\.000\b|NBVAL|nbval-skip', path.read_text(encoding="utf-8")
    )
    for count, cell in enumerate(cells_of(path, "code"), 1):
        assert cell.execution_count == count
        # A missing glyph, for one, would be a warning here.
        for output in cell.outputs:
            assert output.get("name") != "stderr" and output.output_type != "error"
        assert TIMED not in cell.metadata.get("tags", ()) or "seconds" in cell.source
        ast.parse(cell.source)


@each_notebook
def test_each_lab_and_exercise_is_marked_in_its_output(path):
    outputs = [output for cell in cells_of(path, "code") for output in cell.outputs]
    marks = [output.metadata[MARK] for output in outputs if MARK in output.get("metadata", {})]
    marked = [mark for mark in marks if "inputs" not in mark]  # those are interact's
    code = "".join(cell.source for cell in cells_of(path, "code"))
    calls = re.findall(r'labs\.(\w+)\(|grade\("(.*?)"', code)
    assert [(mark.get("lab", ""), mark.get("exercise", "")) for mark in marked] == calls != []


@each_lesson
def test_exactly_what_follows_the_summary_starts_folded(path):
    cells = nbformat.read(path, 4).cells
    (end,) = [at for at, cell in enumerate(cells) if WORDS[path.parent.name][1] in cell.source]
    headings = [at for at, cell in enumerate(cells) if re.search("^## ", cell.source, re.M)]
    folded = [at for at, cell in enumerate(cells) if cell.metadata.get(FOLDED)]
    assert folded == [at for at in headings if at > end]
    assert folded[:1] == [end + 1] or end + 1 == len(cells)
    assert all("\n" not in cells[at].source for at in folded)  # or that text would stay in sight


@each_lesson
def test_a_cell_in_sight_displays_in_one_last_line_of_at_most_two_tables(path):
    for cell in cells_of(path, "code"):
        last = ast.parse(cell.source).body[-1]
        if isinstance(last, ast.Expr) and "jupyter" not in cell.metadata:
            assert last.lineno == last.end_lineno, cell.source
            assert not isinstance(getattr(last.value, "left", None), ast.BinOp), cell.source


@each_notebook
def test_8_1_lists_the_lesson_by_its_question_and_the_lesson_links_to_that_list(path):
    if path.name != PATHS[0].name:
        title, question = re.match(r"# (.*)\n\n\*\*(.*?)\*\*", prose_of(path)).groups()
        entry = re.escape(f"[{title}]({path.name})") + ".{1,2}" + re.escape(question)
        assert re.search(entry, prose_of(path.with_name(PATHS[0].name)))
        assert f"({PATHS[0].name}#lessons)" in prose_of(path)
