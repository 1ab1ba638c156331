"""These tests show that a test which does not run is noticed."""

import subprocess
import sys

import pytest

CPP = """TEST_CASE("plain, with a comma") {}
TEST_CASE("a name in "
          "two parts" *
          doctest::test_suite("gpu")) {}
"""
CTEST = {"plain, with a comma": "", "a name in two parts": "<skipped/>"}
PYTEST = {"test_one[1]": "", "test_one[2]": "<skipped/>", "test_two": ""}


def count(root, folder, ctest, python):
    (folder / "a_test.cpp").write_text(CPP)
    (folder / "test_a.py").write_text("def test_one(): ...\ndef test_two(): ...\n")
    for file, results in (("ctest.xml", ctest), ("pytest.xml", python)):
        cases = [f'<testcase classname="tests.test_a" name="{name}">{end}</testcase>' for name, end in results.items()]
        (folder / file).write_text(f"<testsuite>{''.join(cases)}</testsuite>")
    command = [sys.executable, root / "tools/dev/count_tests.py", folder, folder]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_counts_are_printed(root, tmp_path):
    done = count(root, tmp_path, CTEST, PYTEST)
    assert done.returncode == 0
    assert "C++ tests: 2 defined, 1 run, 1 skipped (1 need a GPU" in done.stdout
    assert "Python tests: 2 defined, 2 run, 0 skipped" in done.stdout


@pytest.mark.parametrize(
    ("ctest", "python", "missing"),
    [
        ({"plain, with a comma": ""}, PYTEST, "a name in two parts"),
        (CTEST | {"plain, with a comma": "<skipped/>", "other": ""}, PYTEST, "plain, with a comma"),
        (CTEST, {"test_one": ""}, "test_a.test_two"),
    ],
)
def test_a_test_that_is_left_out_or_skipped_without_cause_fails(root, tmp_path, ctest, python, missing):
    done = count(root, tmp_path, ctest, python)
    assert done.returncode == 1
    assert f"did not run: {missing}" in done.stdout


def test_a_filter_that_selects_no_test_fails(build):
    done = subprocess.run([build / "crowdsim_tests", "--test-case=no such test"], capture_output=True, check=False)
    assert done.returncode == 1
    assert b"select no test" in done.stdout
