"""The commands in the README, the tutorial and the page on LaTeX, run in order in an empty folder.

| Block | What happens |
|---|---|
| any, with `title="path"` | it is saved there; a `diff` is applied to that file |
| `sh` | each command must succeed |
| `console` | each `$` command must print what is shown, or else succeed; `[...]` stands for anything |

Only commands that fetch, install or run `make` are skipped. `pycon` blocks run as doctests.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
SKIPPED = re.compile(
    r"(\S*/)?(make|pip install|python3? -m (venv|pip install)|git clone)(\s|$)|(\.|source) \S*/activate"
)


def examples(language, text):
    """Each command, with the output that is shown for it."""
    text = text.replace("\\\n", " ")
    if language == "console":
        return [entry.partition("\n")[::2] for entry in re.split(r"^\$ ", text, flags=re.M)[1:]]
    return [(line, "") for line in text.splitlines() if line.strip()] if language in ("sh", "bash") else []


def matches(shown, printed):
    """Alone on a line, `[...]` stands for any lines. Elsewhere it stays within its line."""
    pattern = "".join(
        r"(?:.*\n)*?" if line == "[...]" else ".*".join(map(re.escape, line.split("[...]"))) + r"\n"
        for line in shown.strip().splitlines()
    )
    return bool(re.fullmatch(pattern, "".join(f"{line.rstrip()}\n" for line in printed.strip().splitlines())))


def save(file, language, text):
    if language == "diff":
        lines = text.splitlines(keepends=True)
        old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
        before = file.read_text(encoding="utf-8")
        assert before.count(old) == 1
        text = before.replace(old, new)
    file.write_text(text, encoding="utf-8")


def follow(page, folder):
    """Do what the page says, and give the commands that ran."""
    programs = Path(sys.executable).parent
    (folder / ".venv").mkdir()
    (folder / ".venv" / "bin").symlink_to(programs)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    environment |= {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "COLUMNS": "80", "NO_COLOR": "1"}
    environment.pop("FORCE_COLOR", None)
    here, ran = folder / ".venv" / "here", []
    for block in (token for token in MarkdownIt().parse(page) if token.type == "fence"):
        language = block.info.partition(" ")[0]
        if title := re.search(r'title="(.+?)"', block.info):
            save(folder / title[1], language, block.content)
            continue
        for command, shown in examples(language, block.content):
            if SKIPPED.match(command):
                continue
            # The folder is noted, so that `cd` lasts.
            script = f"{command}\nstatus=$?; pwd > {shlex.quote(str(here))}; exit $status"
            done = subprocess.run(
                ["bash", "-o", "pipefail", "-c", script],
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                timeout=300,
            )
            as_shown = matches(shown, done.stdout) if shown.strip() else done.returncode == 0
            assert as_shown, f"`{command}` ended with status {done.returncode}, and printed:\n{done.stdout}"
            folder = Path(here.read_text().strip())
            ran.append(command)
    return ran


def test_the_tutorial_ends_in_a_report(tmp_path):
    follow((ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8"), tmp_path)
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(name in report for name in ("theorem-3", "union-bound", "nine-fails"))


@pytest.mark.parametrize("page", ["latex.md", "loop.md"])
def test_the_pages_on_drafts(page, tmp_path):
    assert follow((ROOT / "docs" / page).read_text(encoding="utf-8"), tmp_path)


def test_the_readme(tmp_path):
    # The README speaks of the reader's own file of claims.
    (tmp_path / "claims.jsonl").write_text('{"claim": "x**2 >= 0"}\n')
    assert follow((ROOT / "README.md").read_text(encoding="utf-8"), tmp_path)


@pytest.mark.parametrize(
    "page",
    [
        "```sh\nmake test\nfalse | cat\n```",
        "```console\n$ echo refuted\nproved\n```",
        "```console\n$ echo '1 failed, 2 passed'\n[...]\n2 passed[...]\n```",
    ],
)
def test_a_wrong_example_is_noticed(page, tmp_path):
    with pytest.raises(AssertionError, match="`(false|echo).* ended with status"):
        follow(page, tmp_path)
