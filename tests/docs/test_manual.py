"""Follows each page of the manual from top to bottom, in a folder of its own."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from metricparity.adapters.evaluate.scripts import FOLDER_VARIABLE
from metricparity.cases.reader import read_cases
from tests.support import ROOT, python_of

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)

# What sets up the reader's machine, and what installs several releases of TensorFlow.
NOT_RUN = re.compile(r"^(python3 -m venv|git |export )|bisect .*--package")


def fences(page):
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    return [(token.info, token.content) for token in tokens if token.type == "fence"]


@pytest.fixture
def shell(tmp_path):
    """Runs a line in a project that has the examples, and scikit-learn 1.2.2 as its `python`."""
    project, programs = tmp_path / "project", tmp_path / "gate/bin"
    shutil.copytree(ROOT / "examples", project / "examples")
    (project / "reports").symlink_to(ROOT / "reports")
    programs.mkdir(parents=True)
    commands = {name: [sys.executable, "-m", name] for name in ("metricparity", "pytest")}
    for name, command in {**commands, "python": [str(python_of("scikit-learn==1.2.2"))]}.items():
        (programs / name).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        (programs / name).chmod(0o755)
    variables = {**os.environ, "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}

    def shell(line):
        options = {"cwd": project, "env": variables, "capture_output": True, "text": True}
        done = subprocess.run(line, shell=True, check=False, **options)
        stated = re.search(r"# .*exits with (\d)", line)
        assert done.returncode == int(stated[1] if stated else 0), (line, done.stdout, done.stderr)
        assert "Traceback" not in done.stderr

    shell.folder = project
    return shell


@pytest.mark.parametrize("page", [p for p in PAGES if fences(p)], ids=lambda page: page.name)
def test_what_the_page_shows_works(page, shell):
    for info, content in fences(page):
        if title := re.search(r'title="(.+)"', info):
            (shell.folder / title[1]).write_text(content, encoding="utf-8")
        if info.startswith("yaml") and "y_true" in content:
            (shell.folder / "shown.yaml").write_text(content, encoding="utf-8")
            cases = read_cases([shell.folder / "shown.yaml"])
            assert all(
                c.expected is None or c.tolerance().matches(c.value, c.expected) for c in cases
            )
        elif info == "python" and "import metricparity" in content:
            shell(shlex.join([sys.executable, "-c", content]))
        elif info == "sh":
            for line in content.replace("\\\n", "").splitlines():
                lacks_scripts = re.search(r"--(lib|from|to) evaluate", line) and not os.environ.get(
                    FOLDER_VARIABLE
                )
                if line and not (NOT_RUN.search(line) or lacks_scripts):
                    shell(line)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@every_page
def test_every_link_leads_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text(encoding="utf-8")):
        path, _, anchor = target.partition("#")
        found = Path(page.parent, path) if path else page
        assert found.exists(), target
        assert not anchor or anchor in anchors(found), target


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
