"""Stored results do not depend on today's law. Files are marked here as if an earlier law, number 0, had made them."""

import json
import re
import shutil
import struct
import zlib

import pandas
import pytest

MEASURED = '[[line]]\nname = " =middle"\nfrom = [10, 0]\nto = [10, 10]\n'
DOORWAY = "[[wall]]\nfrom = [12, 0]\nto = [12, 4.4]\n[[wall]]\nfrom = [12, 5.6]\nto = [12, 10]\n"
HEAD = len(b"crowdsim checkpoint\n") + 4


def change_columns(file, change):
    """Rewrites a checkpoint, from what docs/files.md says of its layout."""
    data, at, columns = file.read_bytes()[:-4], HEAD, {}
    while at < len(data):
        name = data[at + 1 : at + 1 + data[at]]
        width, count = struct.unpack_from("<IQ", data, at + 1 + len(name))
        at += 13 + len(name) + width * count
        columns[name] = (width, data[at - width * count : at])
    change(columns)
    body = data[:HEAD] + b"".join(
        bytes([len(name)]) + name + struct.pack("<IQ", width, len(values) // width) + values
        for name, (width, values) in columns.items()
    )
    file.write_bytes(body + struct.pack("<I", zlib.crc32(body)))


def of_law_0(columns):
    """That law also placed its people in another way."""
    columns.update({b"law_version": (4, bytes(4)), b"fingerprint": (8, bytes(8))})


def mark_as_law_0(file):
    file.write_text(json.dumps(json.loads(file.read_text()) | {"law_version": 0}))


def report(crowdsim, folder):
    crowdsim("report", folder)
    return (crowdsim.folder / folder / "report.html").read_text()


def rows(page):
    return [re.findall(r"<td[^>]*>(.*?)</td>", row) for row in page.split("<tr>")]


def test_a_report_shows_the_stored_run_whatever_a_repeat_would_give(crowdsim):
    crowdsim("run", crowdsim.room(MEASURED + DOORWAY), "--out", "out", "--fps", 0, "--set", "time_gap=1.5")
    before = report(crowdsim, "out")
    assert "version 0" not in before
    # A repeat without the setting would be another run, as it would under another law.
    summary = crowdsim.json("out/summary.json")
    summary["repeat"]["set"] = {}
    (crowdsim.folder / "out/summary.json").write_text(json.dumps(summary | {"law_version": 0}))
    page = report(crowdsim, "out")
    assert "made under version 0 of the law" in page
    assert re.findall("<svg.*?</svg>", page, re.DOTALL) == re.findall("<svg.*?</svg>", before, re.DOTALL)
    crossed = pandas.read_csv(crowdsim.folder / "out/crossings.csv").time_s
    flow = summary["lines"][" =middle"]["flow_per_s"]
    assert ["Line  =middle", "100", f"{flow:.2f}", f"{crossed.min():.1f}", f"{crossed.max():.1f}"] in rows(page)


@pytest.mark.parametrize("name", ["remaining", "travel_times", "crossings", "map"])
def test_a_table_that_is_cut_short_gives_no_report(crowdsim, name):
    crowdsim("run", crowdsim.room(MEASURED), "--out", "out", "--fps", 0)
    file = crowdsim.folder / f"out/{name}.csv"
    file.write_text("".join(file.read_text().splitlines(keepends=True)[:-1]))
    assert f"{name}.csv: it has" in crowdsim("report", "out", status=2).stderr


def test_a_run_without_a_map_takes_densities_from_its_trajectory_or_says_that_it_cannot(crowdsim):
    crowdsim("run", crowdsim.room(DOORWAY), "--out", "out")
    measured = next(row for row in rows(report(crowdsim, "out")) if row)
    summary = crowdsim.json("out/summary.json")
    del summary["map"], summary["law_version"]
    (crowdsim.folder / "out/summary.json").write_text(json.dumps(summary))
    (crowdsim.folder / "out/map.csv").unlink()
    page = report(crowdsim, "out")
    assert "frames of its trajectory" in page
    sampled = next(row for row in rows(page) if row)
    assert sampled[0] == measured[0]
    assert [*map(float, sampled[1:])] == pytest.approx([*map(float, measured[1:])], rel=0.1)
    (crowdsim.folder / "out/trajectory.sqlite").unlink()
    page = report(crowdsim, "out")
    assert "cannot show densities" in page
    assert "No place was above" not in page


def test_a_checkpoint_of_another_law_keeps_its_people_and_frames_and_says_so(crowdsim):
    run = ["run", crowdsim.room(), "--format", "text"]
    crowdsim(*run, "--out", "whole")
    crowdsim(*run, "--out", "out", "--until", 2)
    change_columns(crowdsim.folder / "out/checkpoint", of_law_0)
    said = crowdsim(*run, "--out", "out", "--resume", "out/checkpoint", "--until", 4).stderr
    assert "until 2.00 s this run went by version 0 of the law" in said
    crowdsim(*run, "--out", "out", "--resume", "out/checkpoint")
    assert crowdsim.json("out/summary.json")["earlier_laws"] == [{"law_version": 0, "until_s": 2}]
    assert (crowdsim.folder / "out/trajectory.txt").read_text() == (
        crowdsim.folder / "whole/trajectory.txt"
    ).read_text()
    assert "version 0 of the law until 2.00 s" in report(crowdsim, "out")


@pytest.mark.parametrize(("name", "old", "new"), [("plan.wkt", "12 6", "12.5 6"), ("people.csv", "\n", "\n\n")])
def test_a_checkpoint_of_another_law_is_refused_for_other_inputs(crowdsim, root, name, old, new):
    shutil.copytree(root / "tests/formats/1", crowdsim.folder, dirs_exist_ok=True)
    crowdsim("run", "scenario.toml", "--out", "out", "--until", 1)
    change_columns(crowdsim.folder / "out/checkpoint", of_law_0)
    file = crowdsim.folder / name
    file.write_text(file.read_text().replace(old, new))
    assert (
        "has changed" in crowdsim("run", "scenario.toml", "--out", "new", "--resume", "out/checkpoint", status=2).stderr
    )


def test_a_missing_column_takes_its_default_and_an_unknown_one_is_refused(crowdsim):
    crowdsim("run", crowdsim.room(), "--out", "out", "--until", 1)
    resume = ["run", "room.toml", "--resume", "out/checkpoint", "--out"]
    change_columns(crowdsim.folder / "out/checkpoint", lambda columns: columns.pop(b"people.velocity"))
    crowdsim(*resume, "from rest")
    assert crowdsim.json("from rest/summary.json")["arrived"] == 100
    change_columns(crowdsim.folder / "out/checkpoint", lambda columns: columns.update({b"people.mood": (1, b"x")}))
    assert "column 'people.mood'" in crowdsim(*resume, "later", status=2).stderr


def test_a_study_of_another_law_is_reported_and_not_extended(crowdsim):
    sweep = ["sweep", crowdsim.room(), "--agents", 5, "--out", "out", "--runs"]
    crowdsim(*sweep, 2)
    assert "The worst jams" in report(crowdsim, "out")
    before = (crowdsim.folder / "out/runs.csv").read_text()
    mark_as_law_0(crowdsim.folder / "out/study.json")
    assert "version 0 of the law" in crowdsim(*sweep, 3, status=2).stderr
    assert (crowdsim.folder / "out/runs.csv").read_text() == before
    page = report(crowdsim, "out")
    assert all(part in page for part in ("made under version 0", "cannot show its maps", "2 of 2"))
    assert "The worst jams" not in page


def test_what_version_2_of_the_checkpoint_stored_goes_on(crowdsim, root):
    shutil.copytree(root / "tests/formats", crowdsim.folder, dirs_exist_ok=True)
    crowdsim("run", "1/scenario.toml", "--out", "out", "--resume", "2/checkpoint")
    crowdsim("run", "1/scenario.toml", "--out", "1/text", "--resume", "1/text/checkpoint")
    assert crowdsim.json("out/summary.json")["state_hash"] == crowdsim.json("1/text/summary.json")["state_hash"]
