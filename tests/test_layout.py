import re
import subprocess

import pytest

LAYERS = ["sim", "render", "engine", "tools"]


def includes(folder):
    for file in folder.rglob("*"):
        if file.suffix in {".h", ".cpp", ".cu"}:
            for name in re.findall(r'^#include [<"](.+)[>"]', file.read_text(), re.MULTILINE):
                yield file, name


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_includes_run_one_way(root, layer):
    above = (*(f"{name}/" for name in LAYERS[LAYERS.index(layer) + 1 :]), "tests/", "../")
    if layer == "sim":
        above += ("glad/", "GL", "EGL", "glm/", "imgui")
    found = list(includes(root / layer))
    assert found
    assert [(file, name) for file, name in found if name.startswith(above)] == []


def test_simd_objects_share_no_code(build):
    """The linker could give a shared copy to a processor that cannot run it."""
    objects = [*build.rglob("*avx*/**/*.cpp.o")]
    if not objects:
        pytest.skip("this processor has no SIMD path")
    for file in objects:
        symbols = subprocess.check_output(["nm", "--defined-only", "--extern-only", "--demangle", file], text=True)
        code = [line for line in symbols.splitlines() if line.split()[1] in "TW"]
        assert len(code) == (file.name != "sweeps.cpp.o"), code


def test_the_public_headers_and_the_binding_need_nothing_inside(root):
    found = [name for folder in ("sim/include", "tools/binding") for _, name in includes(root / folder)]
    assert "crowdsim/simulation.h" in found
    assert [name for name in found if "." in name and not name.startswith(("crowdsim/", "nanobind/"))] == []
