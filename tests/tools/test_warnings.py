"""What is ignored, dropped or missed is said, and kept with the results. Damaged results are refused by name."""

import json
import shutil

import pytest

LINE = '[[line]]\nname = "{}"\nfrom = [{x}, 0]\nto = [{x}, 10]\n'
MEASURED = LINE.format("l", x=10) + '[[area]]\nname = "a"\narea = "POLYGON ((5 0, 9 0, 9 9, 5 0))"\n'


def page(crowdsim):
    crowdsim("report", "out")
    return (crowdsim.folder / "out/report.html").read_text()


def with_people(crowdsim, text):
    (crowdsim.folder / "p.csv").write_text(text)
    return crowdsim.room('[[crowd]]\npeople = "p.csv"\n')


def test_a_line_or_an_area_in_an_exit_is_named(crowdsim):
    lines = "".join(LINE.format(name, x=x) for name, x in (("edge", 19), ("inside", 19.5), ("wall", 20), ("west", 0.5)))
    area = '[[area]]\nname = "end"\narea = "POLYGON ((18 0, 20 0, 20 10, 18 10, 18 0))"\n'
    room = crowdsim.room(lines + area + MEASURED)
    said = crowdsim("check", room).stderr
    assert said.count("warning") == 3
    assert all(f"{what} exit 'east'" in said for what in ("'inside' lies in", "'wall' lies in", "'end' reaches into"))
    said = crowdsim("run", room, "--agents", 5, "--out", "out").stderr
    assert "nobody crossed the lines 'inside', 'wall', 'west'" in said
    assert crowdsim.json("out/summary.json")["lines"]["edge"]["crossed"] == 5


def test_a_line_across_a_stair_must_name_it(crowdsim):
    plan = """version = 1
        floor = [{ name = "low", walkable = "POLYGON ((0 0, 16 0, 16 6, 0 6, 0 0))" },
                 { name = "high", walkable = "POLYGON ((14 0, 20 0, 20 6, 14 6, 14 0))" }]
        stair = [{ name = "steps", floors = ["low", "high"], from = [7, 3], to = [14, 3], width = 2 }]
        exit = [{ name = "out", area = "POLYGON ((0 0, 1 0, 1 6, 0 6, 0 0))" }]
        crowd = [{ floor = "high", at = [[17, 3]] }]
        [[line]]
        name = "l"
    """
    for line, warned in (
        ("from = [10, 1]\nto = [10, 5]", True),
        ("from = [10, 1]\nto = [10, 5]\nfloor = 'steps'", False),
        ("from = [7, 2]\nto = [7, 4]", False),
    ):
        (crowdsim.folder / "s.toml").write_text(plan + line)
        assert ('add floor = "steps"' in crowdsim("run", "s.toml", "--out", "out", "--overwrite").stderr) == warned
        assert crowdsim.json("out/summary.json")["lines"]["l"]["crossed"] == (0 if warned else 1)


def test_another_model_keeps_the_parameters_that_it_has_and_names_the_others(crowdsim):
    def run(more, *flags):
        said = crowdsim("run", crowdsim.room(more), *flags, "--until", 1, "--out", "out", "--overwrite").stderr
        return crowdsim.json("out/summary.json")["state_hash"], "'time_gap'" in said

    own = "[model]\ntime_gap = 2.5\n"
    assert run(own, "--model", "conservative") == run(own + 'name = "conservative"')
    assert run(own, "--model", "classic") == (run("", "--model", "classic")[0], True)


@pytest.mark.parametrize("command", [["run"], ["sweep", "--runs", 1]])
def test_warnings_are_kept_with_the_results_and_leak_nothing_into_the_report(crowdsim, command):
    room = crowdsim.folder / with_people(crowdsim, "x,y,diagnosis\n12,2,flu\n")
    room.write_text(room.read_text() + LINE.format("<b>", x=19.5))
    said = crowdsim(*command, room, "--until", 1, "--out", "out").stderr
    stored = crowdsim.json("out/summary.json" if command == ["run"] else "out/study.json")["warnings"]
    assert len(stored) == 2
    assert all(f"warning: {warning}\n" in said for warning in stored)
    assert "p.csv:1: unknown columns are ignored: 'diagnosis'" in stored[0]
    shown = page(crowdsim)
    assert all(part in shown for part in ("<li>p.csv:1: unknown columns are ignored</li>", "lies in exit"))
    assert not any(part in shown for part in ("diagnosis", str(crowdsim.folder), "&#39;<b>"))


def test_a_resumed_run_leaves_no_report_of_its_last_stop(crowdsim):
    run = ["run", crowdsim.room(), "--out", "out", "--until"]
    crowdsim(*run, 1)
    crowdsim("report", "out")
    crowdsim(*run, 2, "--resume", "out/checkpoint")
    assert not (crowdsim.folder / "out/report.html").exists()


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('x,y,note\n12,2,A\n12,3,"\n12,4,"\n', "p.csv:3: a quote here takes in the rows up to line 4"),
        ('name;x;y\nA;12;2\n";12,5;3\nB;12;5\n";12;4\n', "p.csv:3: a quote here takes in the rows up to line 5"),
        ("Staff\n12,2\nx,y\n12,3\n", "p.csv:2: this row of numbers stands above the header on line 3"),
        ("Al;12,5;2\nname;x;y\nBo;12;3\n", "p.csv:1: this row of numbers"),
        ("Staff\nx,y\n# 12,2\n,\n", "p.csv:2: nobody is listed"),
        ("x,y,premovment\n12,2,60\n", "did you mean 'premovement'"),
        ("x,y,t [min]\n12,2,1\n", "did you mean 't'"),
    ],
)
def test_a_people_file_loses_no_row_and_no_value_in_silence(crowdsim, text, says):
    assert says in crowdsim("check", with_people(crowdsim, text), status=2).stderr


def test_a_title_with_a_number_and_a_name_on_two_lines_are_no_rows(crowdsim):
    room = with_people(crowdsim, 'Day,1\nname,x,y,age,sex,seat\n"Al\nB",12,2,30,m,4\n')
    assert "crowd 2: 1 person" in crowdsim("check", room).stdout


def damaged_forms(whole):
    """Gives a file without its last digit, without its last row, with another digit, and empty."""
    at = max(whole.rfind(digit) for digit in b"0123456789")
    other = whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]
    return [whole[:-2], whole[: whole.rindex(b"\n", 0, -1) + 1], other, b""]


def check_refused(crowdsim, names, forms=damaged_forms):
    for name in names:
        file = crowdsim.folder / "out" / name
        whole = file.read_bytes()
        for damaged in forms(whole):
            file.write_bytes(damaged)
            assert f"out/{name}:" in crowdsim("report", "out", status=2).stderr
        file.write_bytes(whole)
    assert not (crowdsim.folder / "out/report.html").exists()
    crowdsim("report", "out")


TABLES = [f"{name}.csv" for name in ("remaining", "travel_times", "crossings", "flows", "areas", "map")]


def test_each_damaged_table_of_a_run_is_refused_by_name(crowdsim):
    crowdsim("run", crowdsim.room(MEASURED), "--agents", 5, "--out", "out")
    check_refused(crowdsim, TABLES)
    summary = crowdsim.json("out/summary.json")
    (crowdsim.folder / "out/summary.json").write_text(json.dumps(summary | {"clear_time_s": 1}))
    assert "out/summary.json:" in crowdsim("report", "out", status=2).stderr


def test_a_cut_table_is_refused_even_if_it_has_no_checksum(crowdsim):
    crowdsim("run", crowdsim.room(MEASURED), "--agents", 5, "--until", 9, "--out", "out")
    summary = crowdsim.json("out/summary.json")
    summary.pop("tables", None)
    (crowdsim.folder / "out/summary.json").write_text(json.dumps(summary))
    check_refused(crowdsim, TABLES, lambda whole: damaged_forms(whole)[:2])


def test_each_damaged_file_of_a_study_is_refused_by_name_and_a_cut_one_is_filled_up(crowdsim):
    sweep = ["sweep", crowdsim.room(), "--agents", 2, "--runs", 3, "--out", "out"]
    crowdsim(*sweep)
    check_refused(crowdsim, ["runs.csv", "summary.csv", "runs.jsonl"])
    journal = crowdsim.folder / "out/runs.jsonl"
    whole = journal.read_text()
    journal.write_text(whole.replace('"clear_time_s":1', '"clear_time_s":', 1))
    assert "runs.jsonl:" in crowdsim(*sweep, status=2).stderr
    journal.write_text(whole[:-9])
    crowdsim(*sweep)
    assert "3 of 3" in page(crowdsim)


def test_a_cut_journal_of_the_first_release_is_refused(crowdsim, root):
    shutil.copytree(root / "tests/formats/1/study", crowdsim.folder / "out")
    check_refused(crowdsim, ["runs.jsonl"], lambda whole: damaged_forms(whole)[:2])


@pytest.mark.parametrize("lost", [72, 4096])
def test_a_cut_trajectory_is_not_replayed(crowdsim, root, lost):
    whole = (root / "tests/formats/1/sqlite/trajectory.sqlite").read_bytes()
    (crowdsim.folder / "cut.sqlite").write_bytes(whole[:-lost])
    assert "cut.sqlite:" in crowdsim("render", "cut.sqlite", "--out", "seen.png", "--size", 64, 64, status=2).stderr
