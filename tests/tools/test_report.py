import csv
import shlex
import shutil

import pytest
from playwright.sync_api import sync_playwright

NAME = "<img src=x onerror=alert(1)> & 'co'"
SCENARIO = f"""version = 1
[variables]
n = 120
[world]
file = "plan's.wkt"
[[exit]]
name = "{NAME}"
area = "POLYGON ((11 0, 12 0, 12 8, 11 8, 11 0))"
[[crowd]]
area = "POLYGON ((0 0, 8 0, 8 8, 0 8, 0 0))"
count = "{{n}}"
[[line]]
name = "</svg></pre>"
from = [9, 0]
to = [9, 8]
"""


@pytest.fixture
def scenario(crowdsim):
    (crowdsim.folder / "in").mkdir()
    (crowdsim.folder / "in/plan's.wkt").write_text("POLYGON ((0 0, 8 0, 8 3.5, 12 3.5, 12 4.5, 8 4.5, 8 8, 0 8, 0 0))")
    (crowdsim.folder / "in/room.toml").write_text(SCENARIO)
    return "in/room.toml"


@pytest.fixture
def browse(crowdsim):
    """Opens a page in Chromium, and fails if it loads anything or logs an error."""
    if not shutil.which("chromium"):
        pytest.skip("there is no chromium")
    events = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), env={}).new_page()
        page.on("console", lambda message: events.append(message.text))
        page.on("request", lambda request: request.url.endswith(".html") or events.append(request.url))

        def visit(name):
            page.goto((crowdsim.folder / name).as_uri())
            assert page.locator("img, script").count() == 0
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
            return page

        yield visit
    assert events == []


def repeat(crowdsim, page, command):
    """Follows the page's instructions, with nothing else at hand."""
    for link in page.locator("a[download]").all():
        with page.expect_download() as saved:
            link.click()
        saved.value.save_as(crowdsim.folder / saved.value.suggested_filename)
    crowdsim(*shlex.split(page.locator("pre").nth(command).inner_text())[1:])


def test_a_crush_is_in_the_map_on_the_console_and_in_the_page(crowdsim):
    (crowdsim.folder / "s.toml").write_text("""version = 1
        variables.push = 1
        world.walkable = "POLYGON ((0 0, 12 0, 12 8, 0 8, 0 0))"
        exit = [{ name = "door", area = "POLYGON ((11.9 3.5, 12 3.5, 12 4.5, 11.9 4.5, 11.9 3.5))" },
                { name = "mat", area = "POLYGON ((1 1, 2 1, 2 2, 1 2, 1 1))" }]
        [[crowd]]
        area = "POLYGON ((3 0, 12 0, 12 8, 3 8, 3 0))"
        count = 250
        goal = "door"
        urgency = "{push}"
    """)
    said = crowdsim("check", "s.toml").stdout
    assert "a door 1.00 m wide" in said
    assert "it has no width" in said
    for push in (1, 0):
        said = crowdsim("run", "s.toml", "--set", f"push={push}", "--until", 30, "--out", f"out{push}").stdout
        with (crowdsim.folder / f"out{push}/map.csv").open() as file:
            worst = max(csv.DictReader(file), key=lambda cell: float(cell["peak_pressure_n_m"]))
        crowdsim("report", f"out{push}")
        page = (crowdsim.folder / f"out{push}/report.html").read_text()
        assert f"was {worst['peak_pressure_n_m']} N for each metre" in page
        assert "Evans and Hayden" in page
        assert (float(worst["peak_pressure_n_m"]) > 1000) == bool(push) == bool(worst["dangerous_from_s"])
        assert ("dangerous pressure" in said) == bool(push) == ("Dangerous from" in page)


def test_the_page_of_a_run_shows_its_jam_and_repeats_it(crowdsim, scenario, browse):
    crowdsim("run", scenario, "--seed", 3, "--set", "time_gap=0.8", "--fps", 0, "--out", "out")
    shutil.rmtree(crowdsim.folder / "in")
    crowdsim("report", "out")
    page = browse("out/report.html")
    summary = crowdsim.json("out/summary.json")
    assert page.locator("h2").all_inner_texts() == [
        "Clearance",
        "Plan and density",
        "The worst jams",
        "Pressure",
        "Exits",
        "Flows",
        "To repeat it",
    ]
    text = page.inner_text("body")
    assert all(
        part in text for part in (f"{summary['clear_time_s']:.2f} s", summary["state_hash"], f"Exit {NAME}\t120")
    )
    x, y = page.locator("td").first.inner_text().split("(")[1].rstrip(")").split(",")
    assert (float(x), float(y)) == pytest.approx((7.5, 4), abs=1.6)
    assert all(picture.bounding_box()["height"] > 100 for picture in page.locator("svg").all())
    repeat(crowdsim, page, 0)
    assert crowdsim.json("again/summary.json")["state_hash"] == summary["state_hash"]


def test_the_page_of_a_sweep_repeats_it(crowdsim, scenario, browse):
    crowdsim("sweep", scenario, "--runs", 3, "--vary", "n=5,10", "--out", "out")
    shutil.rmtree(crowdsim.folder / "in")
    crowdsim("report", "out")
    page = browse("out/report.html")
    assert page.locator("figure").first.locator("path[opacity]").count() == 2
    assert "n = 10; seeds 1 to 3\t3 of 3" in page.inner_text("body")
    repeat(crowdsim, page, 0)
    assert (crowdsim.folder / "again/runs.csv").read_text() == (crowdsim.folder / "out/runs.csv").read_text()
    repeat(crowdsim, page, 1)
    assert crowdsim.json("one/summary.json")["state_hash"] in page.inner_text("body")


def test_changed_or_damaged_results_are_named(crowdsim, scenario):
    assert "no folder with the results" in crowdsim("report", "in", status=2).stderr
    crowdsim("run", scenario, "--until", 1, "--out", "out")
    summary = crowdsim.folder / "out/summary.json"
    text = summary.read_text()
    for damaged, message in (
        (text[:99], "summary.json"),
        (text.replace('"format": 1', '"format": 2'), "format 1, not 2"),
        (text.replace('"repeat"', '"x"'), "damaged"),
    ):
        summary.write_text(damaged)
        assert message in crowdsim("report", "out", status=2).stderr
    summary.write_text(text)
    (crowdsim.folder / "out/as-run-1.wkt").write_text("POLYGON EMPTY")
    assert "has changed since the run" in crowdsim("report", "out", status=2).stderr


def test_results_of_version_1_are_reported_and_never_mixed_with_new_ones(crowdsim, root):
    for name, shown in (("run", "Exit door"), ("study", "made under version 1 of the law")):
        shutil.copytree(root / "tests/formats/1" / name, crowdsim.folder / name)
        crowdsim("report", name)
        assert shown in (crowdsim.folder / name / "report.html").read_text()
    before = (crowdsim.folder / "study/runs.csv").read_text().splitlines()
    sweep = ["sweep", "study/as-run.toml", "--agents", 5, "--vary", "width=1,2", "--runs", 3, "--out", "study"]
    assert "version 1 of the law" in crowdsim(*sweep, status=2).stderr
    assert before == (crowdsim.folder / "study/runs.csv").read_text().splitlines()
