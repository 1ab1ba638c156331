"""Memory follows the people who are in the plan, and the lines and areas that they touch."""

import subprocess
import sys

import pytest

# A child starts with its parent's peak, so a small process of its own launches the command.
LAUNCHER = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"""
HALL = """version = 1
world.walkable = "POLYGON ((0 0, 200 0, 200 40, 0 40, 0 0))"
world.route_cell = 0.5
exit = [{ name = "west", area = "POLYGON ((0 0, 1 0, 1 40, 0 40, 0 0))" }]
"""


@pytest.fixture
def megabytes(crowdsim, sanitized):
    if sanitized:
        pytest.skip("a sanitizer keeps freed memory")

    def peak(text, *flags):
        (crowdsim.folder / "s.toml").write_text(HALL + text)
        run = [crowdsim.program, "run", "s.toml", "--backend", "cpu", "--out", "out", "--overwrite", *map(str, flags)]
        return float(subprocess.check_output([sys.executable, "-c", LAUNCHER, *run], cwd=crowdsim.folder))

    return peak


def test_frames_hold_only_those_who_are_in_the_plan(megabytes):
    source = 'source = [{ area = "POLYGON ((5 1, 7 1, 7 9, 5 9, 5 1))", rate = 0.5, until = 72000 }]'
    assert megabytes(source, "--until", 60) < megabytes(source, "--until", 60, "--fps", 0) + 20


def test_lines_that_nobody_crosses_take_no_memory_for_each_person(megabytes):
    crowd = 'crowd = [{ area = "POLYGON ((2 0, 100 0, 100 40, 2 40, 2 0))", count = 8000 }]\n'
    lines = "".join(f'[[line]]\nname = "{i}"\nfrom = [{150 + i / 100}, 1]\nto = [150, 9]\n' for i in range(2000))
    assert megabytes(crowd + lines, "--until", 0.1) < megabytes(crowd, "--until", 0.1) + 25


def test_empty_areas_take_no_memory_for_each_interval(megabytes):
    text = "measure.interval = 0.01\ncrowd = [{ at = [[50, 5]] }]\n"
    text += "".join(f'[[area]]\nname = "{i}"\narea = "POLYGON ((150 1, 160 1, 160 9, 150 1))"\n' for i in range(1000))
    assert megabytes(text, "--until", 10) < megabytes(text, "--until", 1) + 10
