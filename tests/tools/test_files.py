"""Files as people save them, and past the limits."""

import csv
import os
import resource
import shutil
import sqlite3
import struct
import zlib

import pytest

PLAN = "POLYGON ((0 0, 20.5 0, 20.5 10, 0 10, 0 0))"
PEOPLE = "x,y,speed,goal\n2.5,3.25,1.2,Süd\n4,5,,\n"
SCENARIO = """version = 1
[world]
file = "plan.wkt"
[[exit]]
name = "Süd"
area = "POLYGON ((19 0, 20 0, 20 10, 19 10, 19 0))"
[[crowd]]
people = "people.csv"
"""


def run_with(crowdsim, changed, status=0, encode=str.encode):
    folder = crowdsim.folder / "Übung 駅 #1"
    folder.mkdir(exist_ok=True)
    for name, text in ({"plan.wkt": PLAN, "people.csv": PEOPLE, "s.toml": SCENARIO} | changed).items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else encode(text))
    done = crowdsim("run", folder / "s.toml", "--out", folder / "out", "--overwrite", "--until", 1, status=status)
    return done.stderr if status else crowdsim.json(folder / "out/summary.json")["state_hash"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_encodings_and_line_ends_change_nothing(crowdsim, encoding):
    clean = run_with(crowdsim, {})
    for end in ("\r\n", "\r"):

        def with_mark(text, end=end):
            return ("\ufeff" + text.replace("\n", end)).encode(encoding)

        assert run_with(crowdsim, {}, encode=with_mark) == clean


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("people.csv", PEOPLE.encode("cp1252"), "line 2 is not UTF-8"),
        ("people.csv", PEOPLE.replace("\n", "\r").encode("mac-roman"), "line 2 is not UTF-8"),
        ("people.csv", PEOPLE.encode("utf-16")[:-1], "line 3 is not UTF-16"),
        ("people.csv", (PEOPLE + "4,5,,\n" * 5000).encode() + b"4,5,,S\xfcd\n", "line 5004 is not UTF-8"),
        ("s.toml", SCENARIO.encode("cp1252"), "line 5 is not UTF-8"),
        ("plan.wkt", PLAN.encode("utf-16-le"), "without a byte order mark"),
    ],
    ids=range(6),
)
def test_an_encoding_is_never_guessed(crowdsim, name, content, says):
    message = run_with(crowdsim, {name: content}, status=2)
    assert name in message
    assert says in message
    assert "save the file as UTF-8" in message


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("people.csv", "X;Y;Speed;GOAL\n2,5;3,25;1,2;Süd\n4;5;;\n"),
        ("people.csv", "Visitors, day 1\n\nx\ty\tspeed\tgoal\n\n2.5\t3.25\t1.2\tSüd\n\t\t\t\n4\t5\t\t\n"),
        ("people.csv", 'x,y,z,speed,goal\n"2,5","3,25",0.1,"1,2","Süd"\n4,5,0,,'),
        ("people.csv", "sep=;\nx [m];y (m);speed;goal\n2.5;3.25;1.2;Süd\n4;5;;\n"),
        ("people.csv", ",x,y,speed,goal\n0,2.5,3.25,1.2,Süd\n1,4,5,,\n"),
        ("people.csv", "id,x,y,speed,goal\n#Group A\n#1,2.5,3.25,1.2,Süd\n# 9,1,1,,\n#2,4,5,,\n"),
        ("plan.wkt", "Ground floor\n\npolygon((0 0,20.5 0,20.5 10,0 10,0 0))\n\n"),
        ("plan.wkt", "SRID=25832;POLYGON Z ((0 0 3, 20.5 0 3, 20.5 10 3, 0 10 3, 0 0 3))"),
        ("plan.wkt", 'WKT\n"POLYGON ((0 0 3, 20.5 0 3, 20.5 10 3, 0 10 3, 0 0 3))"\n'),
        ("plan.wkt", "MultiPolygonZM (((0 0 3 1, 20.5 0 3 9, 20.5 10 3 1, 0 10 3 1, 0 0 3 1)))"),
        ("plan.wkt", f"GEOMETRYCOLLECTION (POLYGON Z EMPTY, {PLAN});"),
        ("people.csv", 'x|y|speed|goal|note\n2.5|3.25|1.2|Süd|5\'10" tall\n4|5|||"two\n# lines"\n'),
        ("people.csv", 'x,\ty,\tspeed,\tgoal\n2.5,\t3.25,\t1.2,\t "Süd" \n4,\t5,,\n'),
        ("s.toml", SCENARIO.replace("((19 0", "(({left} 0").replace("19 0))", "{LEFT} 0))") + "[variables]\nLeft = 19"),
    ],
)
def test_dialects_change_nothing(crowdsim, name, text):
    assert run_with(crowdsim, {name: text}) == run_with(crowdsim, {})


@pytest.mark.parametrize(
    ("name", "text", "says"),
    [
        ("people.csv", "x,y\n2,5,3,25\n", "people.csv:2"),
        ("people.csv", "x;y\n2,5;1.250\n", "1.250"),
        ("people.csv", "x,y,z\n2,3,0\n2,4,3.5\n", "floor"),
        ("people.csv", "x [cm],y [cm]\n250,325\n", "cm"),
        ("people.csv", "2.5,3.25\n4,5\n", "header"),
        ("people.csv", "x,y,X\n1,2,3\n", "duplicate"),
        ("plan.wkt", "SRID=3857;" + PLAN, "Mercator"),
        ("people.csv", 'x,y,name\n2,3,"Al" B\n4,5,"Cy"\n', "people.csv:2: text follows a closing quote"),
        ("people.csv", 'x,y,name\n2,3,Al\n4,5,"Cy\n6,7,Di\n', "people.csv:3: a quote is never closed"),
        ("plan.wkt", PLAN[:-9], "plan.wkt"),
        ("plan.wkt", "POLYGON ((0 0; 20,5 0; 20,5 10; 0 10; 0 0))", "write decimals with a point"),
        ("plan.wkt", "POLYGON ((0 0, 20,5 0, 20,5 10, 0 10, 0 0))", "write decimals with a point"),
        ("plan.wkt", PLAN.replace("20.5 0,", "20.5 0"), "has 4 numbers"),
        ("plan.wkt", "Hall\n" + PLAN.replace("20.5 0", "\nNaN 0"), "line 3: 'NaN' is not a usable coordinate"),
        ("plan.wkt", f"{PLAN}\n{PLAN}", "line 2: text follows the end"),
        (
            "s.toml",
            SCENARIO.replace("[world]", "[World]"),
            "s.toml:2:2: keys are in lower case; write 'World' as 'world'",
        ),
        ("s.toml", SCENARIO.replace("name", "NAME"), "write 'NAME' as 'name'"),
        ("s.toml", SCENARIO + "[variables]\na = 1\nA = 2", "'a' is given twice"),
        ("s.toml", SCENARIO + "speed = 1,2\n", "decimal"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(crowdsim, name, text, says):
    assert says in run_with(crowdsim, {name: text}, status=2)


def test_a_variable_is_set_in_any_letter_case(crowdsim):
    (crowdsim.folder / "s.toml").write_text(
        ROOM + f'[[crowd]]\narea = "{PLAN}"\ncount = "{{N}}"\ndirection = [1, 0]\n[variables]\nN = 3'
    )
    for name in ("N", "n", "variables.N"):
        assert "7 people" in crowdsim("check", "s.toml", "--set", f"{name}=7").stdout


def test_what_the_first_release_stored_still_opens(crowdsim, root):
    """Its inputs have upper-case keys, Windows-1252, UTF-16 without a mark, and decimal commas in WKT."""
    shutil.copytree(root / "tests/formats/1-dialects", crowdsim.folder, dirs_exist_ok=True)
    assert "save the file as UTF-8" in crowdsim("run", "s.toml", "--out", "new", status=2).stderr
    for folder, shown in (("run", "Exit Süd"), ("study", "2 of 2")):
        crowdsim("report", folder)
        assert shown in (crowdsim.folder / folder / "report.html").read_text()

    crowdsim("run", "s.toml", "--out", "resumed", "--resume", "run/checkpoint")
    now, unbroken = crowdsim.json("resumed/summary.json"), crowdsim.json("unbroken.json")
    assert now["exits"] == unbroken["exits"]
    # The first release took people out at the edge of the exit in the corner. They now walk its 1 m to the wall.
    # They also get going sooner, by the difference of the two laws' relaxation times.
    assert now["clear_time_s"] - unbroken["clear_time_s"] == pytest.approx(1 / 1.25 - (0.503 - 0.32), abs=0.15)

    before = (crowdsim.folder / "study/runs.csv").read_text()
    refusal = crowdsim("sweep", "s.toml", "--out", "study", "--runs", 3, status=2).stderr
    assert "version 1 of the law" in refusal
    assert (crowdsim.folder / "study/runs.csv").read_text() == before


def test_names_stay_text(crowdsim):
    name = "=1+1'); DROP TABLE metadata; --/../x"
    floor = f'[[floor]]\nname = "{name}"\nwalkable = "{PLAN}"\n[[floor]]\nname = "up"\nwalkable = "{PLAN}"\n'
    text = SCENARIO.replace('[world]\nfile = "plan.wkt"\n', floor).replace("Süd", name)
    (crowdsim.folder / "s.toml").write_text(text.replace('people = "people.csv"', "at = [18, 5]"))
    crowdsim("run", "s.toml", "--out", "file:out?mode=ro")
    out = crowdsim.folder / "file:out?mode=ro"
    with sqlite3.connect(out / "trajectory-floor-0.sqlite") as database:
        assert database.execute("SELECT value FROM metadata WHERE key = 'floor'").fetchone() == (name,)
    with (out / "travel_times.csv").open() as table:
        assert "'" + name in list(csv.reader(table))[1]
    assert sorted(path.name for path in crowdsim.folder.iterdir()) == [out.name, "s.toml"]


def png_of(width, height, row=b""):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(row * height)) + chunk(b"IEND", b"")


def dxf_of_blocks(inserts):
    blocks = "".join(f"0\nBLOCK\n2\nb{i}\n{body}0\nENDBLK\n" for i, body in enumerate(inserts))
    return f"0\nSECTION\n2\nBLOCKS\n{blocks}0\nENDSEC\n0\nSECTION\n2\nENTITIES\n0\nINSERT\n2\nb0\n0\nENDSEC\n0\nEOF\n"


ROOM = f'version = 1\n[world]\nwalkable = "{PLAN}"\n'
BATCH = "{ at = 0, count = 1, every = 1, times = 100000 }, "
TOO_MUCH = {
    "deep.toml": (lambda: "a = " + "[" * 100_000, "limit"),
    "dotted.toml": (lambda: "a." * 100_000 + "a = 1", "limit"),
    "batches.toml": (lambda: ROOM + f'[[source]]\narea = "{PLAN}"\nbatches = [{BATCH * 1000}]', "limit"),
    "people.toml": (
        lambda: ROOM + f'[[source]]\narea = "{PLAN}"\ndirection = [1, 0]\nrate = 1e6\nuntil = 1e5',
        "would",
    ),
    "deep.wkt": (lambda: "GEOMETRYCOLLECTION (" * 100_000, "limit"),
    "long.wkt": (lambda: "POLYGON ((" + "1 2, " * 2_000_001 + "1 2))", "limit"),
    "wide.wkt": (lambda: "POLYGON ((0 0, 40000 0, 0 9, 0 0))", "30000"),
    "deep.geojson": (lambda: '{"a":' * 100_000, "limit"),
    "long.geojson": (lambda: '{"type": "Polygon", "coordinates": [[' + "[1,2]," * 4_100_000 + "[1,2]]]}", "limit"),
    "cycle.dxf": (lambda: dxf_of_blocks(["0\nINSERT\n2\nb1\n", "0\nINSERT\n2\nb0\n"]), "limit"),
    "bomb.dxf": (lambda: dxf_of_blocks([f"0\nINSERT\n2\nb{i + 1}\n" * 10 for i in range(12)]), "limit"),
    "array.dxf": (lambda: dxf_of_blocks(["0\nINSERT\n2\nb1\n70\n30000\n71\n30000\n", "0\nPOINT\n10\n0\n"]), "limit"),
    "huge.png": (lambda: png_of(100_000, 100_000), "limit"),
    "noise.png": (lambda: png_of(8000, 8000, b"\0" + b"\x55" * 1000), "limit"),
    "huge.map": (lambda: "type octile\nheight 2000000000\nwidth 2000000000\nmap\n", "height"),
}


@pytest.fixture
def capped(sanitized):
    """One gigabyte, and half a minute of processor time."""

    def limit():
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
        if not sanitized:
            resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    options = os.environ.get("ASAN_OPTIONS", "") + ":hard_rss_limit_mb=1024"
    return {"preexec_fn": limit, "env": os.environ | {"ASAN_OPTIONS": options}}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_past_a_limit_is_refused_under_a_memory_cap(crowdsim, capped, name):
    make, says = TOO_MUCH[name]
    content = make()
    (crowdsim.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    scale = ["--scale", 0.05] if name.endswith("png") else []
    assert says in crowdsim("check", name, "--backend", "cpu", "--threads", 1, *scale, status=2, **capped).stderr


@pytest.mark.parametrize("name", ["big.toml", "big.wkt", "big.dxf", "big.scenario"])
def test_too_large_a_file_is_not_read(crowdsim, capped, name):
    with (crowdsim.folder / name).open("w") as file:
        file.truncate(20 << 30)
    assert "limit of" in crowdsim("check", name, status=2, **capped).stderr
