"""No command harms an input, or an older result that it has not wholly replaced. A report leaks no input."""

import base64
import re
import resource
import shutil
import signal
import subprocess
import time

import pytest

LISTED = """version = 1
[world]
file = "{plan}"
[[exit]]
name = "east"
area = "POLYGON ((19 0, 20 0, 20 10, 19 10, 19 0))"
[[crowd]]
people = "{people}"
"""
PLAN = "POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0))"


def scenario(crowdsim, plan="plan.wkt", people="people.csv", more=""):
    (crowdsim.folder / plan).write_text(PLAN)
    (crowdsim.folder / people).write_text("x,y\n2,2\n3,3\n")
    (crowdsim.folder / "s.toml").write_text(LISTED.format(plan=plan, people=people) + more)
    return "s.toml"


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}


def full_disk(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("command", [["run"], ["sweep", "--runs", 1]])
@pytest.mark.parametrize("name", ["map.csv", "runs.csv", "trajectory.txt", "as-run-1.csv", "flows.csv.12.part"])
def test_an_input_that_is_named_like_a_result_stays(crowdsim, command, name):
    file = scenario(crowdsim, people=name)
    before = contents(crowdsim.folder)
    assert (
        "this input has the name of a result" in crowdsim(*command, file, "--out", ".", "--overwrite", status=2).stderr
    )
    assert contents(crowdsim.folder) == before


def test_an_input_is_known_behind_a_link(crowdsim):
    file = scenario(crowdsim)
    (crowdsim.folder / "out").mkdir()
    (crowdsim.folder / "people.csv").rename(crowdsim.folder / "out/map.csv")
    (crowdsim.folder / "people.csv").symlink_to("out/map.csv")
    crowdsim("run", file, "--out", "out", "--overwrite", status=2)
    assert (crowdsim.folder / "people.csv").read_text().startswith("x,y")


def test_results_may_lie_beside_the_scenario_and_its_copy_runs_again(crowdsim):
    file = scenario(crowdsim)
    inputs = contents(crowdsim.folder)
    crowdsim("run", file, "--out", ".")
    first = crowdsim.json("summary.json")
    crowdsim("run", "as-run.toml", "--out", ".", "--overwrite")
    assert crowdsim.json("summary.json")["state_hash"] == first["state_hash"]
    assert inputs.items() <= contents(crowdsim.folder).items()
    assert not [path for path in crowdsim.folder.iterdir() if path.is_dir()]


def test_no_output_file_replaces_an_input(crowdsim):
    crowdsim("check", scenario(crowdsim), "--picture", "ground.png")
    file = scenario(crowdsim, more='[ground]\nimage = "ground.png"\n')
    crowdsim("--bench", file, "--steps", 1, "--json", "baseline.json")
    crowdsim("run", file, "--out", "out")
    before = contents(crowdsim.folder), contents(crowdsim.folder / "out")
    for command in (
        ["check", file, "--picture", "ground.png"],
        ["render", file, "--out", "ground.png"],
        [file, "--frames", 1, "--screenshot", "ground.png"],
        [file, "--frames", 1, "--trace", "people.csv"],
        ["--bench", file, "--json", file],
        ["--bench", file, "--json", "baseline.json", "--baseline", "baseline.json"],
        ["import", "plan.wkt", "--out", "./plan.wkt"],
        ["report", "out", "--out", "out/summary.json"],
        ["report", "out", "--out", file],
    ):
        assert "would replace the input" in crowdsim(*command, "--overwrite", status=2).stderr, command
    assert (contents(crowdsim.folder), contents(crowdsim.folder / "out")) == before


def test_a_report_knows_the_inputs_behind_a_link_and_from_another_folder(crowdsim):
    (crowdsim.folder / "project").mkdir()
    crowdsim("run", scenario(crowdsim), "--out", "project/out")
    for name in ("s.toml", "plan.wkt", "people.csv"):
        (crowdsim.folder / name).rename(crowdsim.folder / "project" / name)
    (crowdsim.folder / "project/thesis.txt").write_text("mine")
    before = contents(crowdsim.folder / "project")
    link = crowdsim.folder / "project/out/report.html"
    for name in before:
        link.symlink_to(f"../{name}")
        crowdsim("report", "project/out", status=2)
        link.unlink()
    for name in ("s.toml", "plan.wkt", "people.csv"):
        said = crowdsim("report", "project/out", "--out", f"project/{name}", "--overwrite", status=2).stderr
        assert "would replace the input" in said
    assert contents(crowdsim.folder / "project") == before


def test_a_users_files_among_the_results_stay(crowdsim):
    run = ["run", crowdsim.room(), "--out", "out", "--until", 1, "--overwrite"]
    crowdsim("sweep", "room.toml", "--runs", 1, "--out", "out")
    (crowdsim.folder / "out/replacement.part").mkdir()
    mine = [crowdsim.folder / "out" / name for name in ("areas.csv", "replacement.part/notes.txt")]
    for file in mine:
        file.write_text("room,m2\n")
    for _ in range(2):
        crowdsim(*run)
    assert [file.read_text() for file in mine] == ["room,m2\n"] * 2
    assert not {"runs.csv", "summary.csv"} & set(contents(crowdsim.folder / "out"))


def test_a_file_behind_a_link_is_replaced_whole_or_not_at_all(crowdsim):
    (crowdsim.folder / "kept").mkdir()
    old = crowdsim.folder / "kept/old.json"
    old.write_text("the old result")
    old.chmod(0o600)
    (crowdsim.folder / "link.json").symlink_to("kept/old.json")
    bench = ["--bench", "--agents", 10, "--steps", 1, "--overwrite", "--json"]
    crowdsim(*bench, "link.json", status=3, preexec_fn=full_disk(50))
    assert contents(old.parent) == {"old.json": b"the old result"}
    crowdsim(*bench, "link.json")
    assert (crowdsim.folder / "link.json").is_symlink()
    assert (crowdsim.json(old)["agents"], old.stat().st_mode & 0o777) == (10, 0o600)
    assert '"agents": 10' in crowdsim(*bench, "/dev/stdout").stdout


def test_older_results_stay_until_a_run_has_replaced_them(crowdsim):
    out = crowdsim.folder / "out"
    crowdsim("run", crowdsim.room("[map]"), "--out", "out", "--format", "text")
    before = contents(out)
    again = ["run", crowdsim.room(), "--out", "out", "--seed", 2]
    said = crowdsim(*again, "--overwrite", status=3, preexec_fn=full_disk(150_000)).stderr
    assert "--resume out/replacement.part/checkpoint" in said
    assert contents(out) == before
    crowdsim(*again, "--resume", "out/checkpoint")
    crowdsim("run", "room.toml", "--out", "fresh", "--seed", 2)
    assert sorted(path.name for path in out.iterdir()) == sorted(contents(crowdsim.folder / "fresh"))
    assert crowdsim.json("out/summary.json") == crowdsim.json("fresh/summary.json")


def test_a_resumed_run_that_fails_keeps_the_results_of_its_last_stop(crowdsim):
    run = ["run", crowdsim.room(), "--out", "out", "--fps", 0]
    crowdsim(*run, "--until", 1)
    before = contents(crowdsim.folder / "out")
    crowdsim(*run, "--resume", "out/checkpoint", status=3, preexec_fn=full_disk(2000))
    before["summary-before-resume.json"] = before.pop("summary.json")
    assert contents(crowdsim.folder / "out") == before
    crowdsim(*run, "--resume", "out/checkpoint")
    assert [name for name in contents(crowdsim.folder / "out") if "summary" in name] == ["summary.json"]


def test_an_older_run_and_its_unfinished_replacement_do_not_harm_each_other(crowdsim):
    run = ["run", crowdsim.room(), "--out", "out"]
    staged = crowdsim.folder / "out/replacement.part"
    crowdsim(*run, "--until", 1)
    crowdsim(*run, "--seed", 9, "--overwrite", status=3, preexec_fn=full_disk(150_000))
    before = contents(staged), contents(staged.parent)
    assert "unfinished replacement" in crowdsim(*run, "--resume", "out/checkpoint", status=2).stderr
    crowdsim("run", "room.toml", "--out", "other", "--resume", "out/checkpoint")
    assert (contents(staged), contents(staged.parent)) == before
    crowdsim(*run, "--resume", staged / "checkpoint")
    assert (crowdsim.json("other/summary.json")["seed"], crowdsim.json("out/summary.json")["seed"]) == (1, 9)


def test_a_replacement_that_was_killed_while_moving_up_is_finished(crowdsim):
    crowdsim("run", crowdsim.room(), "--out", "out", "--until", 1)
    crowdsim("run", "room.toml", "--out", "out/replacement.whole", "--until", 1, "--seed", 9)
    (crowdsim.folder / "out/summary.json").unlink()
    crowdsim("run", "room.toml", "--out", "out", "--resume", "out/checkpoint")
    assert crowdsim.json("out/summary.json")["seed"] == 9


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("command", [["run", "--until", 1e6, "--fps", 0], ["sweep", "--until", 1e6, "--runs", 2]])
def test_older_results_survive_a_replacement_that_is_stopped(crowdsim, command, stop):
    out = crowdsim.folder / "out"
    crowdsim("sweep", crowdsim.room(), "--runs", 1, "--out", "out")
    before = contents(out)
    arguments = [crowdsim.program, *map(str, command), "plaza", "--agents", "100", "--out", "out", "--overwrite"]
    with subprocess.Popen(arguments, cwd=crowdsim.folder, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not any((out / "replacement.part").glob("[cr]*[tl]")):
            time.sleep(0.01)
        process.send_signal(stop)
    assert process.returncode == (0 if stop == signal.SIGINT else -stop)
    assert contents(out) == before


def test_a_study_that_failed_to_replace_another_goes_on(crowdsim):
    crowdsim("run", crowdsim.room(), "--out", "out", "--fps", 0)
    before = contents(crowdsim.folder / "out")
    sweep = ["sweep", "room.toml", "--agents", 5, "--runs", 6, "--out", "out"]
    crowdsim(*sweep, "--overwrite", status=3, preexec_fn=full_disk(1500))
    assert contents(crowdsim.folder / "out") == before
    assert "going on after" in crowdsim(*sweep).stderr
    names = {path.name for path in (crowdsim.folder / "out").iterdir()}
    assert names == {"as-run.toml", "runs.csv", "runs.jsonl", "study.json", "summary.csv"}


@pytest.mark.parametrize("command", [["run"], ["sweep", "--runs", 1]])
def test_a_report_holds_nothing_that_the_run_did_not_use(crowdsim, command):
    crowdsim("check", scenario(crowdsim), "--picture", "SECRET.png")
    file = scenario(crowdsim, plan="plan.geojson", more='name = "no #1" # SECRET\n[ground]\nimage = "SECRET.png"\n')
    (crowdsim.folder / "plan.geojson").write_text(
        '{"type": "Feature", "properties": {"owner": "SECRET"},'
        '"geometry": {"type": "Polygon", "coordinates": [[[200, 0], [0, 0], [0, 10], [200, 10], [200, 0]]]}}'
    )
    (crowdsim.folder / "people.csv").write_text("SECRET list\nname,x,y,note\nSECRET,2,2,SECRET\n# SECRET\nB,3,3.5,\n")
    crowdsim(*command, file, "--out", "out")
    crowdsim("report", "out")
    page = (crowdsim.folder / "out/report.html").read_text()
    shutil.move(crowdsim.folder / "out", crowdsim.folder / "first")
    (crowdsim.folder / "sent").mkdir()
    for name, data in re.findall(r"download='([^']+)' href='data:[^,]*,([^']*)'", page):
        (crowdsim.folder / "sent" / name).write_bytes(base64.b64decode(data))
    sent = contents(crowdsim.folder / "sent")
    assert {name.split(".")[1] for name in sent} == {"toml", "wkt", "csv"}
    assert b"SECRET" not in page.encode() + b"".join(sent.values())
    assert b'"no #1"' in sent["as-run.toml"]
    crowdsim("run", "sent/as-run.toml", "--out", "again")
    assert crowdsim.json("again/summary.json")["state_hash"] in page


def test_a_report_keeps_only_the_variables_in_use_and_no_title_of_a_shape(crowdsim):
    (crowdsim.folder / "hall.toml").write_text(
        "version = 1\n[variables]\nSECRET_rent = 9\nLength = 6\nidle = 1\n"
        "[world]\nwalkable = '''\nSECRET hall\nPOLYGON((0 0, {length} 0, {length} 4, 0 4, 0 0))'''\n"
        '[[exit]]\nname = "west"\narea = "POLYGON((0 0, 1 0, 1 4, 0 4, 0 0))"\n[[crowd]]\nat = [[3, 1], [3, 3]]\n'
    )
    crowdsim("run", "hall.toml", "--set", "idle=2", "--out", "out")
    crowdsim("report", "out")
    page = (crowdsim.folder / "out/report.html").read_text()
    sent = base64.b64decode(re.search(r"download='as-run.toml' href='data:[^,]*,([^']*)'", page)[1])
    assert b"SECRET" not in page.encode() + sent
    (crowdsim.folder / "sent.toml").write_bytes(sent)
    crowdsim("run", "sent.toml", "--set", "idle=2", "--out", "again")
    assert crowdsim.json("again/summary.json")["state_hash"] in page


def test_a_report_names_no_folder_of_its_maker(crowdsim):
    file = crowdsim.folder / crowdsim.room()
    crowdsim("sweep", file, "--runs", 1, "--vary", "crowd.1.count=5,90000", "--out", "out", status=1)
    crowdsim("report", "out")
    page = (crowdsim.folder / "out/report.html").read_text()
    assert "room.toml:" in page
    assert str(crowdsim.folder) not in page
