"""The README and the manual say nothing that does not run, and link to nothing that is missing."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

from terrain.options.declare import declared
from terrain.recipe import Recipe

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL
    )


def with_blocks(*languages):
    pages = [page for page in PAGES if any(blocks(page, each) for each in languages)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@with_blocks("sh", "python")
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_pages_commands_and_code_run(page, run):
    shutil.copytree(ROOT / "docs/examples", "docs/examples")
    for line in "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines():
        program, *arguments = shlex.split(line, comments=True) or [""]
        if program == "terrain":
            status, _, message = run(*arguments)
            shows_a_failed_parse = arguments[0] == "parse" and status == 1
            assert status == 0 or shows_a_failed_parse, f"{line}: {message}"
    exec("".join(blocks(page, "python")), {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_levels_steps_add_up_to_its_preset():
    steps = "".join(blocks(ROOT / "docs/level.md", "toml"))
    assert tomllib.loads(steps) == tomllib.loads((ROOT / "presets/level.toml").read_text("utf-8"))


def test_the_manual_names_every_option_and_the_readme_every_page():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    options = declared(Recipe).items()
    assert [
        key
        for key, each in options
        if (f"--{key}" if each.place == "flag" else f"[[{key}]]") not in manual
    ] == []
    assert [
        page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text("utf-8")
    ] == []
