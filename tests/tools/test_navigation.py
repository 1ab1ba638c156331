import math
import re

import pytest

MAP = "type octile\r\nheight 3\r\nwidth 5\r\nmap\r\n..@.W\r\n.S@GW\r\n....W\r\n"


def queries(*rows):
    return "version 1\n" + "".join(f"0\tmy map.map\t5\t3\t{row}\n" for row in rows)


def ask(crowdsim, map_text, scen_text, **options):
    (crowdsim.folder / "a.map").write_text(map_text, newline="")
    (crowdsim.folder / "a.scen").write_text(scen_text)
    return crowdsim("paths", "a.map", "a.scen", **options)


def test_paths_cut_no_corner_and_ignore_the_length_column(crowdsim):
    rows = ["0\t0\t3\t0\t99", "1\t1\t1\t1", "0\t0\t4\t0\t1", "4\t0\t4\t2\tx", "2\t0\t0\t0\t0"]
    done = ask(crowdsim, MAP, queries(*rows))
    assert [float(line) for line in done.stdout.split()] == pytest.approx([5 + math.sqrt(2), 0, math.inf, 2, math.inf])
    assert "2 of 5 queries have no path" in done.stderr


@pytest.mark.parametrize(
    ("map_text", "scen_text", "words"),
    [
        ("", queries(), "a.map:1: a map begins with"),
        (MAP.replace("height 3", "height 4"), queries(), "ends after 3 of its 4 rows"),
        (MAP.replace("height 3", "height 2"), queries(), "a.map:7: the map has more rows"),
        (MAP.replace("width 5", "width 99999999"), queries(), "a.map:3: the width must be"),
        (MAP.replace(".S@", ".S"), queries(), "a.map:6: this row has 4 cells"),
        (MAP.replace("G", "?"), queries(), "a.map:6: '?' in column 4"),
        (MAP, queries("0\t0\t5\t0\t1"), "a.scen:2: the goal's x must be"),
        (MAP, queries("0\t0"), "a.scen:2: a query needs"),
        (MAP, "0 a.map 9 9 0 0 1 1 2\n", "a.scen:1: this query is for a map of 9 x 9"),
    ],
)
def test_bad_maps_and_queries_are_named(crowdsim, map_text, scen_text, words):
    done = ask(crowdsim, map_text, scen_text, status=2)
    assert words in done.stderr
    assert not done.stdout


def test_a_map_is_a_world_in_which_people_have_their_own_goals(crowdsim):
    (crowdsim.folder / "a.map").write_text(MAP, newline="")
    (crowdsim.folder / "a.toml").write_text('version = 1\n[world]\nfile = "a.map"\n[[crowd]]\npeople = "a.csv"\n')
    people = crowdsim.folder / "a.csv"
    people.write_text("x,y,goal_x,goal_y\n0.5,2.5,3.5,2.5\n3.5,2.5,0.5,0.5\n")
    assert "2 of 2 arrived" in crowdsim("run", "a.toml", "--out", "out").stdout
    assert "walkable: 10.0 m2" in crowdsim("check", "a.map").stdout
    for row, words in [("2.5,2.5", "a.csv:2: the goal (2.5, 2.5) is outside"), ("3.5,", "go together")]:
        people.write_text(f"x,y,goal_x,goal_y\n0.5,2.5,{row}\n")
        assert words in crowdsim("check", "a.toml", status=2).stderr


def test_people_who_are_shut_in_are_reported(crowdsim):
    room = crowdsim.room('[[door]]\nname = "gate"\nfrom = [12, 0]\nto = [12, 10]\ncloses = 1\n')
    assert "waiting with no route: 100 people" in crowdsim("run", room, "--out", "out", status=1).stdout
    assert crowdsim.json("out/summary.json")["no_route"] == 100


def test_the_examples_of_the_manual_run(crowdsim, root):
    examples = re.findall(r"```toml\n(.*?)```", (root / "docs/navigation.md").read_text(), re.DOTALL)
    assert len(examples) >= 3
    for example in examples:
        assert "100 of 100 arrived" in crowdsim("run", crowdsim.room(example), "--out", "out", "--overwrite").stdout


def test_the_navigation_bench_reports_each_kind_of_work(crowdsim):
    (crowdsim.folder / "a.map").write_text(MAP, newline="")
    (crowdsim.folder / "a.map.scen").write_text(queries("0\t0\t3\t0\t0"))
    crowdsim("--bench", "--navigation", "a.map", "--agents", 2000, "--json", "bench.json")
    work = crowdsim.json("bench.json")["work"]
    assert len(work) == 5
    assert all(row["cpu_ms"] > 0 and row.get("same", True) for row in work.values())
