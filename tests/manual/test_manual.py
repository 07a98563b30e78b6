"""The manual says what the code does."""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def runnable_code(page):
    blocks = re.findall(r"(<!-- not run -->\n)?```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    return "\n".join(code for skipped, code in blocks if not skipped)


@pytest.mark.parametrize("page", list(filter(runnable_code, PAGES)), ids=lambda page: page.name)
def test_the_code_on_each_page_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = tmp_path / "page.py"
    script.write_text(runnable_code(page), "utf-8")
    assert runpy.run_path(str(script), run_name="__main__")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text("utf-8")] == []


def test_the_reference_is_what_the_models_generate():
    generator = runpy.run_path(str(ROOT / "docs" / "generate_reference.py"))
    assert generator["PAGE"].read_text("utf-8") == generator["reference"](), "run docs/generate_reference.py"
