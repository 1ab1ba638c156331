import math
import shlex

import ezdxf
import pytest
import shapely
from ezdxf import xclip
from ezdxf.math import Vec2
from ezdxf.render import mleader
from plans import Dxf, box, imported, jupedsim_hall, run_to_end


@pytest.mark.parametrize(("code_page", "name"), [("cp1252", "Möbel"), ("cp1251", "Мебель")])
def test_a_drawing_is_read_in_the_code_page_that_it_declares(crowdsim, code_page, name):
    document = ezdxf.new("R2000", units=6)
    document.encoding = code_page
    for layer in ("walkable", name):
        document.modelspace().add_lwpolyline(box(0, 0, 20, 10), close=True, dxfattribs={"layer": layer})
    document.saveas(crowdsim.folder / "plan.dxf")
    assert name.encode(code_page) in (crowdsim.folder / "plan.dxf").read_bytes()
    assert f"ignored 1 layer: '{name}'" in imported(crowdsim, "plan.dxf")[2]


def test_jupedsim_layers_give_exits_people_and_journeys(crowdsim):
    dxf = jupedsim_hall()
    dxf.space.add_circle((15, 8), 1, dxfattribs={"layer": "jps-waypoints"})
    dxf.lines("jps-journeys", (3, 3), (15, 8), (19.5, 1))
    dxf.document.layers.add("jps-obstacles").freeze()
    dxf.outline("jps-obstacles", box(6, 0, 7, 10))
    dxf.outline("Möbel", box(12, 2, 13, 3))
    scenario, floor, said = imported(crowdsim, dxf.save(crowdsim))
    assert floor.area == pytest.approx(200 - math.pi, abs=0.02)
    assert "off or frozen: 'jps-obstacles'" in said
    assert "'Möbel'" in said
    assert (scenario["crowd"][0]["count"], scenario["crowd"][0]["radius"]) == (12, 0.2)
    direct = run_to_end(crowdsim, "plan.dxf")
    assert direct["exits"] == {"exit 1": 12, "exit 2": 0}
    assert direct["clear_time_s"] > 14  # by the waypoint
    assert run_to_end(crowdsim, "made.toml")["state_hash"] == direct["state_hash"]


def test_an_architects_drawing_opens_without_options(crowdsim):
    """In millimetres: double lines with a door, a column block in an array, a door symbol and an apse."""
    dxf = Dxf(units=4)
    for inset in (0, 200):
        dxf.lines("A-WALL", (4000, inset), (inset, inset), (inset, 8000 - inset), (12000, 8000 - inset))
        dxf.lines("A-WALL", (5000, inset), (12000, inset))
        dxf.space.add_arc((12000, 4000), 4000 - inset, -90, 90, dxfattribs={"layer": "A-WALL"})
    for x in (4000, 5000):
        dxf.lines("A-WALL", (x, 0), (x, 200))
    dxf.document.blocks.new("column").add_lwpolyline(box(0, 0, 500, 500), close=True)
    dxf.space.add_blockref("column", (3000, 4000), dxfattribs={"layer": "S-COLS", "rotation": 0}).grid(
        (1, 3), (0, 3000)
    )
    door = dxf.document.blocks.new("door")
    door.add_line((0, 0), (0, 1000))
    door.add_arc((0, 0), 1000, 0, 90)
    dxf.space.add_blockref("door", (4000, 200), dxfattribs={"layer": "A-DOOR"})
    dxf.space.add_text("Hall", dxfattribs={"layer": "A-ANNO", "insert": (90000, 90000)})
    scenario, floor, said = imported(crowdsim, dxf.save(crowdsim))
    assert floor.area == pytest.approx(11.8 * 7.6 + math.pi * 3.8**2 / 2 - 0.75, rel=0.01)
    assert len(floor.interiors) == 3
    (way_out,) = scenario["exit"]
    assert shapely.from_wkt(way_out["area"]).contains(shapely.Point(4.5, 0.1))
    assert "0.001 m" in said


def test_loose_lines_enclose_rooms_and_corridors_but_not_recesses(crowdsim):
    dxf = Dxf()
    dxf.lines("0", (0, 0), (40, 0), (40, 30), (22, 30), (22, 25), (20, 25), (20, 30), (0, 30), (0, 0.1))
    dxf.lines("0", (40, 0), (43, 0), (43, 1))  # a porch with a doorway
    dxf.lines("0", (43, 1.9), (43, 3), (40, 3))
    scenario, floor, _ = imported(crowdsim, dxf.save(crowdsim))
    assert floor.area == pytest.approx(1200 - 10 + 9, abs=2.5)
    assert [shapely.from_wkt(way["area"]).contains(shapely.Point(42.9, 1.5)) for way in scenario["exit"]] == [True]

    dxf = Dxf()
    dxf.lines("0", (0, 0), (12, 0), (12, 12))
    dxf.lines("0", (0, 2), (10, 2), (10, 12))
    scenario, floor, _ = imported(crowdsim, dxf.save(crowdsim))
    assert (floor.area, len(scenario["exit"])) == (pytest.approx(44, abs=0.6), 2)


def test_an_error_suggests_options_that_work(crowdsim):
    dxf = Dxf()
    dxf.lines("Room_1", (0, 0), (100, 0), (100, 80), (0, 80), (0, 0))
    dxf.lines("Room_2", (100, 0), (200, 0), (200, 80), (100, 80))
    dxf.lines("Frame", (-50, -50), (300, -50))
    dxf.lines("Doors", (100, 30), (100, 40))
    dxf.lines("Doors", (200, 30), (200, 40))
    advice = shlex.split(crowdsim("check", dxf.save(crowdsim), status=2).stderr.split("Try ")[1])
    scenario, floor, _ = imported(crowdsim, "plan.dxf", *advice)
    assert (floor.geom_type, len(scenario["exit"])) == ("Polygon", 1)
    assert floor.area == pytest.approx(160, rel=0.01)

    plan = 'version = 1\n[world]\nfile = "plan.dxf"\n'
    (crowdsim.folder / "own.toml").write_text(plan)
    keys = crowdsim("check", "own.toml", status=2).stderr.split("Try ")[1]
    (crowdsim.folder / "own.toml").write_text(plan + keys.replace(" and ", "\n"))
    assert f"{floor.area:.1f} m2" in crowdsim("check", "own.toml").stdout
    assert "no layer matches 'Wall*'" in crowdsim("check", "plan.dxf", "--walls", "Wall*", status=2).stderr


@pytest.mark.parametrize(("units", "size", "metres"), [(1, 400, 10.16), (5, 1000, 10), (0, 9000, 9), (4, 20, 20)])
def test_units_are_taken_or_guessed_aloud(crowdsim, units, size, metres):
    dxf = Dxf(units)
    dxf.outline("walkablearea", box(0, 0, size, size))
    _, floor, said = imported(crowdsim, dxf.save(crowdsim))
    assert floor.area == pytest.approx(metres**2)
    assert "a unit is" in said


def test_outlines_are_repaired_aloud(crowdsim):
    dxf = Dxf()
    dxf.space.add_lwpolyline([*box(0, 0, 10, 10), (0, 0.05)], dxfattribs={"layer": "walkablearea"})
    dxf.outline("obstacles", [(2, 2), (4, 4), (4, 2), (2, 4)])
    _, floor, said = imported(crowdsim, dxf.save(crowdsim))
    assert floor.area == pytest.approx(98)
    assert "did not quite meet" in said
    assert "crossing edges" in said


def test_exploded_outlines_points_and_labels(crowdsim):
    dxf = Dxf()
    loops = {"walkablearea": [(0, 0, 20, 10), (8, 4, 10, 6)], "obstacles": [(12, 4, 14, 6)], "exits": [(19, 0, 20, 2)]}
    for layer, corners in (loops | {"distributions": [(1, 1, 7, 9)]}).items():
        for one in corners:
            dxf.lines(layer, *box(*one))
            dxf.lines(layer, box(*one)[0], box(*one)[3])
    dxf.space.add_text("EXIT", dxfattribs={"layer": "exits", "insert": (15, 8)})
    dxf.space.add_point((19.5, 9), dxfattribs={"layer": "exits"})
    dxf.space.add_text("number=1,500", dxfattribs={"layer": "parameters", "insert": (2, 2)})
    scenario, floor, _ = imported(crowdsim, dxf.save(crowdsim))
    assert (floor.area, len(scenario["exit"]), [crowd["count"] for crowd in scenario["crowd"]]) == (192, 2, [1500])


def test_wide_polylines_and_every_kind_of_spline(crowdsim):
    dxf = Dxf()
    dxf.outline("walkablearea", box(0, 0, 30, 10))
    obstacle = {"dxfattribs": {"layer": "obstacles"}}
    dxf.space.add_lwpolyline([(25, 2), (25, 8)], dxfattribs={"layer": "obstacles", "const_width": 1})
    ring = [(math.cos(i * math.pi / 6), math.sin(i * math.pi / 6)) for i in range(12)]
    dxf.space.add_spline([(5 + 2 * x, 5 + 2 * y) for x, y in ring], **obstacle).closed = True
    periodic = dxf.space.add_spline(**obstacle)
    periodic.set_closed([(15 + 2 * x, 5 + 2 * y, 0) for x, y in ring])
    dxf.space.add_mpolygon(**obstacle).paths.add_polyline_path(box(1, 1, 2, 2))
    _, floor, said = imported(crowdsim, dxf.save(crowdsim))
    areas = [shapely.Polygon(hole).area for hole in sorted(floor.interiors, key=lambda hole: hole.centroid.x)]
    assert areas == pytest.approx([4 * math.pi, math.pi * (2 * (2 + math.cos(math.pi / 6)) / 3) ** 2, 7], rel=0.01)
    assert "'MPOLYGON'" in said


@pytest.mark.parametrize("walls", ["Outdoor walls", "WÄNDE_Etage1", "Residential-Wall"])
def test_a_door_opens_a_double_wall_but_not_its_cavity(crowdsim, walls):
    dxf = Dxf()
    dxf.outline(walls, box(0, 0, 20, 10))
    dxf.outline(walls, box(0.4, 0.4, 19.6, 9.6))
    dxf.lines("Doors", (5, 0.2), (6, 0.2))
    dxf.outline("Doors", box(10, 9.6, 11, 10))
    dxf.space.add_arc((5, 5), 1, 0, 90, dxfattribs={"layer": "Door swings"})
    scenario, floor, _ = imported(crowdsim, dxf.save(crowdsim))
    assert (floor.area, len(scenario["exit"])) == (pytest.approx(19.18 * 9.18 + 0.84, abs=0.1), 2)


def test_a_real_drawing_matches_its_wkt_twin(crowdsim, data):
    twin = shapely.union_all(shapely.from_wkt((data / "plans/wkt/SiB2023_entrance_jupedsim.wkt").read_text()))
    floor = imported(crowdsim, data / "plans/dxf/SiB2023_entrance_jupedsim.dxf")[1]
    assert floor.area == pytest.approx(twin.area, rel=0.01)


def hall(document=None, scale=1):
    """Walls round 20 x 10 m, with a gap of 2 m in the east."""
    dxf = document or Dxf()
    corners = [(20, 4), (20, 0), (0, 0), (0, 10), (20, 10), (20, 6)]
    dxf.lines("walls", *[(x * scale, y * scale) for x, y in corners])
    return dxf


@pytest.mark.parametrize("in_block", [False, True])
def test_annotation_is_never_a_wall(crowdsim, in_block):
    dxf = hall()
    plain = imported(crowdsim, dxf.save(crowdsim))[1]
    layout = dxf.document.blocks.new("storey") if in_block else dxf.space
    walls = {"dxfattribs": {"layer": "walls"}}
    layout.add_linear_dim((0, 5), (0, 0), (20, 0), **walls).render()
    layout.add_angular_dim_cra((5, 5), 2, 0, 120, 1, **walls).render()
    layout.add_leader([(3, 0), (3, 10), (4, 10)], **walls)
    note = layout.add_multileader_mtext("Standard", **walls)
    note.set_content("note")
    note.add_leader_line(mleader.ConnectionSide.left, [Vec2(1, 1)])
    note.build(Vec2(18, 8))
    dxf.document.blocks.new("North arrow").add_circle((12, 7), 1)
    layout.add_blockref("North arrow", (0, 0), **walls)
    layout.add_line((15, 0), (15, 10), dxfattribs={"layer": "walls-dims"})
    if in_block:
        dxf.space.add_blockref("storey", (0, 0), **walls)
    for flags in ([], ["--walls", "wall*"]):
        assert imported(crowdsim, dxf.save(crowdsim), *flags)[1].equals(plain)


@pytest.mark.parametrize(("style", "blocked"), [(0, 4 + 4 + 64 - 36 + 4), (1, 4 + 4 + 64 - 36), (2, 4 + 4 + 64)])
def test_the_loops_of_a_hatch_lie_apart_touch_or_nest(crowdsim, style, blocked):
    dxf = Dxf()
    dxf.outline("walkablearea", box(0, 0, 20, 10))
    hatch = dxf.space.add_hatch(dxfattribs={"layer": "obstacles"})
    hatch.dxf.hatch_style = style
    for loop in [(1, 1, 3, 3), (3, 1, 5, 3), (13, 4, 15, 6), (10, 1, 18, 9), (11, 2, 17, 8)]:
        hatch.paths.add_polyline_path(box(*loop))
    assert imported(crowdsim, dxf.save(crowdsim))[1].area == 200 - blocked


def test_blocks_are_placed_as_ezdxf_places_them(crowdsim):
    dxf = Dxf()
    dxf.outline("walkablearea", box(-50, -50, 50, 50))
    dxf.document.blocks.new("inner", base_point=(1, 1)).add_lwpolyline([(1, 1), (3, 1), (1, 2)], close=True)
    outer = dxf.document.blocks.new("outer", base_point=(-2, 0))
    outer.add_blockref("inner", (4, 1), dxfattribs={"rotation": 30, "xscale": -1})
    placed = {"layer": "obstacles", "rotation": 70, "xscale": 2, "yscale": 2, "zscale": 2, "extrusion": (0, 0, -1)}
    insert = dxf.space.add_blockref("outer", (5, -7), dxfattribs=placed).grid((2, 2), (9, 11))
    triangles = [
        shapely.Polygon([corner.vec2 for corner in line.vertices_in_wcs()])
        for cell in insert.multi_insert()
        for inner in cell.virtual_entities()
        for line in inner.virtual_entities()
    ]
    expected = shapely.box(-50, -50, 50, 50) - shapely.union_all(triangles)
    assert imported(crowdsim, dxf.save(crowdsim))[1].symmetric_difference(expected).area < 0.01


def test_a_width_is_scaled_with_its_block(crowdsim):
    dxf = Dxf()
    dxf.outline("walkablearea", box(0, 0, 20, 10))
    dxf.document.blocks.new("bar").add_polyline2d([(0, 0), (3, 0)], dxfattribs={"default_start_width": 0.5})
    dxf.space.add_blockref("bar", (5, 5), dxfattribs={"layer": "obstacles", "xscale": 2, "yscale": 2})
    assert imported(crowdsim, dxf.save(crowdsim))[1].area == pytest.approx(200 - 7)


@pytest.mark.parametrize(("state", "area"), [("on", 200 - 4 - 6), ("off", 200 - 4 - 36), ("inverted", 200 - 30)])
def test_a_clipped_block_counts_only_inside_its_clip(crowdsim, state, area):
    dxf = Dxf()
    dxf.outline("walkablearea", box(0, 0, 20, 10))
    block = dxf.document.blocks.new("stands")
    for corners in (box(0, 0, 1, 1), box(3, 0, 6, 3)):
        block.add_lwpolyline(corners, close=True)
    clip = xclip.XClip(
        dxf.space.add_blockref("stands", (2, 2), dxfattribs={"layer": "obstacles", "xscale": 2, "yscale": 2})
    )
    clip.set_wcs_clipping_path([(1, 1), (9, 9)])
    if state == "off":
        clip.disable_clipping()
    if state == "inverted":
        clip.invert_clipping_path(extents=[Vec2(-5, -5), Vec2(15, 15)], ignore_acad_compatibility=True)
    assert imported(crowdsim, dxf.save(crowdsim))[1].area == pytest.approx(area, abs=0.01)


def test_a_clip_draws_no_wall_of_its_own(crowdsim):
    dxf = hall()
    dxf.document.blocks.new("booth").add_lwpolyline(box(2, 2, 8, 8), close=True)
    xclip.XClip(dxf.space.add_blockref("booth", (0, 0), dxfattribs={"layer": "walls"})).set_wcs_clipping_path(
        [(1, 1), (5, 9)]
    )
    floor = imported(crowdsim, dxf.save(crowdsim))[1]
    assert (floor.geom_type, floor.contains(shapely.Point(2, 5)), floor.contains(shapely.Point(8, 5))) == (
        "Polygon",
        False,
        True,
    )


@pytest.mark.parametrize(("layer", "written"), [("obstacles", "OBSTACLES"), ("säulen ś", "SÄULEN Ś")])
def test_layer_names_have_no_case(crowdsim, layer, written):
    dxf = Dxf()
    dxf.outline("walkablearea", box(0, 0, 20, 10))
    dxf.document.layers.add(layer).off()
    dxf.outline(written, box(2, 2, 8, 8))
    assert imported(crowdsim, dxf.save(crowdsim))[1].area == 200
    assert "off or frozen" in imported(crowdsim, "plan.dxf")[2]


@pytest.mark.parametrize(("hide", "area"), [("off", 196), ("freeze", 200)])
def test_freezing_an_insert_hides_its_other_layers_too(crowdsim, hide, area):
    dxf = Dxf()
    dxf.outline("walkablearea", box(0, 0, 20, 10))
    getattr(dxf.document.layers.add("furniture"), hide)()
    dxf.document.blocks.new("desk").add_lwpolyline(box(2, 2, 4, 4), close=True, dxfattribs={"layer": "obstacles"})
    dxf.space.add_blockref("desk", (0, 0), dxfattribs={"layer": "furniture"})
    assert imported(crowdsim, dxf.save(crowdsim))[1].area == area


@pytest.mark.parametrize(("written", "name"), [(r"\U+015aciany", "Ściany"), (r"\M+5C7BD", "墙")])
def test_escaped_letters_are_decoded(crowdsim, written, name):
    dxf = Dxf()
    dxf.outline("NAME", box(0, 0, 20, 10))
    file = crowdsim.folder / dxf.save(crowdsim)
    file.write_text(file.read_text().replace("\nNAME\n", f"\n{written}\n"))
    assert imported(crowdsim, "plan.dxf", "--walkable", name)[1].area == 200


@pytest.mark.parametrize("swing", ["arc", "bulge"])
def test_a_door_symbol_of_dxf_12_opens_no_wall(crowdsim, swing):
    dxf = hall(Dxf(version="R12"))
    dxf.lines("walls", (10, 0), (10, 5), (15, 5), (15, 0))
    dxf.lines("doors", (10, 5), (11, 5))
    if swing == "arc":
        dxf.space.add_arc((10, 5), 1, 0, 90, dxfattribs={"layer": "doors"})
    else:
        dxf.space.add_polyline2d([(11, 5, 0.414), (10, 6, 0)], format="xyb", dxfattribs={"layer": "doors"})
    assert len(imported(crowdsim, dxf.save(crowdsim))[1].geoms) == 2


def test_a_doors_details_say_nothing_of_the_unit(crowdsim):
    dxf = hall(Dxf(units=4), scale=1000)
    dxf.space.add_arc((20000, 4000), 900, 90, 180, dxfattribs={"layer": "doors"})
    for i in range(40):
        dxf.lines("doors", (19980 - 20 * i, 4000), (20000 - 20 * i, 4040))
    assert imported(crowdsim, dxf.save(crowdsim))[1].area == pytest.approx(200, rel=0.01)


def test_a_wrong_unit_gets_inches_and_feet_as_offers(crowdsim):
    dxf = hall(Dxf(units=4), scale=40)
    dxf.lines("doors", (800, 160), (800, 200))
    said = crowdsim("check", dxf.save(crowdsim), status=2).stderr
    assert "Try --scale 0.0254 for inches (20.3 x 10.2 m)" in said
    assert "--scale 0.3048 for feet (243.8 x 121.9 m)" in said


@pytest.mark.parametrize("windows", ["layer", "frozen layer", "unknown layer", "block", "shared layer", "bare gaps"])
@pytest.mark.parametrize("flags", [[], ["--walls", "walls"]])
def test_a_window_is_not_an_exit(crowdsim, windows, flags):
    dxf = Dxf()
    dxf.lines("walls", (20, 4), (20, 0), (0, 0), (0, 10), (3, 10))
    dxf.lines("walls", (14.5, 10), (20, 10), (20, 5))
    layer = {"layer": "Fenêtres", "frozen layer": "A-GLAZ", "shared layer": "Doors and windows"}.get(windows, "17")
    if windows == "frozen layer":
        dxf.document.layers.add(layer).freeze()
    if windows in ("shared layer", "bare gaps"):
        dxf.space.add_arc((20, 4), 1, 90, 180, dxfattribs={"layer": layer})
    dxf.space.add_arc((3.75, 9.7), 0.25, 180, 360, dxfattribs={"layer": "basins"})
    dxf.document.blocks.new("Window 150").add_line((0, 0), (1.5, 0))
    for x in (3, 8, 13):
        if x < 13:
            dxf.lines("walls", (x + 1.5, 10), (x + 5, 10))
        if windows == "block":
            dxf.space.add_blockref("Window 150", (x, 10), dxfattribs={"layer": "doors"})
        elif windows != "bare gaps":
            for y in (10, 9.95):
                dxf.lines(layer, (x, y), (x + 1.5, y))
    exits = imported(crowdsim, dxf.save(crowdsim), *flags)[0]["exit"]
    assert [shapely.from_wkt(way["area"]).contains(shapely.Point(19.9, 4.5)) for way in exits] == [True]


def test_an_upper_storey_has_no_exit_through_its_bare_windows(crowdsim):
    dxf = Dxf()
    dxf.lines("walls", (0, 10), (0, 0), (20, 0), (20, 10))
    for x in range(0, 20, 2):
        dxf.lines("walls", (x, 10), (x + 1, 10))
    dxf.space.add_arc((10, 5), 1, 0, 90, dxfattribs={"layer": "doors"})
    scenario, _, said = imported(crowdsim, dxf.save(crowdsim))
    assert ("exit" in scenario, "no exit for 10 openings" in said) == (False, True)


def test_storeys_above_each_other_are_named(crowdsim):
    dxf = hall()
    dxf.lines("walls", (5, 0, 3), (5, 8, 3))
    assert "from 0.0 to 3.0 m up" in imported(crowdsim, dxf.save(crowdsim))[2]


def test_many_doors_open_a_long_wall_alike(crowdsim):
    """The wall is one ring of some hundred vertices, of which each door sees only a part."""
    dxf = Dxf()
    dxf.outline("walkablearea", box(0, 0, 120, 10))
    dxf.lines("walls", (0, 5), (120, 5))
    for x in range(0, 120, 2):
        dxf.lines("walls", (x, 5), (x, 8))
        dxf.lines("doors", (x + 0.5, 5), (x + 1.5, 5))
    floor = imported(crowdsim, dxf.save(crowdsim), "--walls", "walls", "--doors", "doors")[1]
    assert [part.length for part in floor.intersection(shapely.LineString([(0, 5), (120, 5)])).geoms] == pytest.approx(
        [0.978] * 60
    )
