"""These helpers write plans in other programs' formats, and import them."""

import itertools
import json
import tomllib

import ezdxf
import shapely


def imported(crowdsim, name, *flags):
    """The scenario, its floor, and what was said."""
    done = crowdsim("import", name, "--out", "made.toml", "--overwrite", *flags)
    scenario = tomllib.loads((crowdsim.folder / "made.toml").read_text())
    return scenario, shapely.from_wkt(scenario["world"]["walkable"]), done.stderr


def run_to_end(crowdsim, name, *flags):
    crowdsim("run", name, "--out", "out", "--overwrite", "--fps", 0, *flags)
    summary = crowdsim.json("out/summary.json")
    assert summary["clear_time_s"] is not None
    return summary


def box(left, bottom, right, top):
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


class Dxf:
    def __init__(self, units=6, version="R2013"):
        self.document = ezdxf.new(version, units=units)
        self.space = self.document.modelspace()

    def outline(self, layer, corners):
        self.space.add_lwpolyline(corners, close=True, dxfattribs={"layer": layer})

    def lines(self, layer, *points):
        for start, end in itertools.pairwise(points):
            self.space.add_line(start, end, dxfattribs={"layer": layer})

    def save(self, crowdsim):
        self.document.saveas(crowdsim.folder / "plan.dxf")
        return "plan.dxf"


def jupedsim_hall():
    dxf = Dxf()
    dxf.outline("JPS-WalkableArea", box(0, 0, 20, 10))
    dxf.space.add_circle((10, 5), 1, dxfattribs={"layer": "obstacles"})
    dxf.outline("jps-exits", box(19, 0, 20, 2))
    dxf.outline("jps-exits", box(0, 9, 1, 10))
    dxf.outline("jps-distributions", box(1, 1, 5, 5))
    dxf.space.add_mtext("number=12\\Pradius=0.2", dxfattribs={"layer": "jps-parameters", "insert": (2, 2)})
    return dxf


def feature(corners, **properties):
    geometry = {"type": "Polygon", "coordinates": [[*corners, corners[0]]]}
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def save_geojson(crowdsim, features, **more):
    (crowdsim.folder / "plan.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": features, **more})
    )
    return "plan.geojson"
