"""The tutorials run as written against the installed package, and the manual's links and references hold."""

import os
import re
import runpy
import subprocess

import pytest

BLOCK = re.compile(r"(.*)\n\n```(\w+)\n((?s:.*?))```")


def shell(script, folder, prefix):
    environment = os.environ | {"PATH": f"{prefix}/bin:{os.environ['PATH']}", "CMAKE_PREFIX_PATH": str(prefix)}
    done = subprocess.run(["bash", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, script + done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def prefix(build, tmp_path):
    subprocess.run(["cmake", "--install", build, "--prefix", tmp_path / "prefix"], check=True, capture_output=True)
    return tmp_path / "prefix"


@pytest.mark.parametrize("name", ["plan", "game"])
def test_a_tutorial_prints_what_it_shows(root, prefix, tmp_path, name):
    """A block of `sh` is run, and one of `text` is its output. Any other goes into the file named just before it."""
    printed, compared = "", 0
    for before, kind, block in BLOCK.findall((root / f"docs/tutorial-{name}.md").read_text()):
        if kind == "sh":
            printed = shell(block, tmp_path, prefix)
        elif kind == "text":
            assert set(block.splitlines()) <= set(printed.splitlines()), printed
            compared += 1
        else:
            with (tmp_path / re.search(r"`([\w.]+)`:$", before)[1]).open("a") as file:
                file.write(block)
    assert compared > 0


def test_a_program_with_only_the_installed_package_reproduces_a_sweep(prefix, tmp_path):
    examples = prefix / "share/doc/crowdsim/examples"
    line = '\n[[line]]\nname = "way out"\nfrom = [8.5, 0]\nto = [8.5, 12]\n'
    (tmp_path / "door.toml").write_text((examples / "door.toml").read_text() + line)
    shell(f"cmake -S {examples}/study -B study && cmake --build study", tmp_path, prefix)
    shell("crowdsim sweep door.toml --runs 4 --out swept", tmp_path, prefix)
    table = (tmp_path / "swept/runs.csv").read_text()
    assert "flow:way out" in table
    assert shell("study/study door.toml 4", tmp_path, prefix) == table
    assert "Apache License" in (examples.parent / "LICENSE").read_text()


def test_the_references_are_those_of_the_source(root):
    for file, text in runpy.run_path(root / "tools/dev/reference.py")["pages"]().items():
        assert file.read_text() == text, "run tools/dev/python tools/dev/reference.py"
        assert "|  |" not in text, "a call has no comment"


def test_links_and_paths_in_the_manual_exist(root):
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    broken = []
    for page in [root / "README.md", root / "CHANGELOG.md", *(root / "docs").glob("*.md")]:
        text = page.read_text()
        for path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", text):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))
        for path in re.findall(r"`((?:sim|engine|render|tools|tests|shaders)/[\w./]+)`", text):
            if page.name != "CHANGELOG.md" and not any(root.glob(f"{path.rstrip('/')}*")):
                broken.append((page.name, path))
    assert broken == []
