import dataclasses
import itertools
import math
import os
import time
import warnings
import weakref
from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from crowdsim import _core
from crowdsim._core import STEPS_PER_SECOND, InputError
from crowdsim._inputs import Shape, both_ends, ids_of, numbers, pairs, toml_of, whole, wkt_of
from crowdsim._results import Arrays, GpuArray, Paths, People, Recording, Service, Statistics

_BACKENDS = ("auto", "cpu", "cuda")


def _fields(kind: type, source: object) -> dict[str, Any]:
    return {field.name: getattr(source, field.name) for field in dataclasses.fields(kind)}


class _Pace:
    """How many steps to take between two looks, so that Ctrl-C is seen within about a tenth of a second."""

    def __init__(self, steps: int) -> None:
        self.steps = steps
        self._since = time.monotonic()

    def adapt(self) -> None:
        before, self._since = self._since, time.monotonic()
        self.steps = min(2 * self.steps, 1024) if self._since - before < 0.05 else max(self.steps // 2, 1)


class Simulation:
    """A crowd in a plan, advanced in steps of 1/60 s.

    `scenario` is a file, the name of a built-in scene, or a mapping with the keys of a scenario file, in which shapes
    may be Shapely geometry and lists NumPy arrays. `settings` changes parameters of the model, variables, or numbers
    such as "crowd.1.count". Calls raise `InputError` or `MachineError`, and release the GIL.
    """

    def __init__(
        self,
        scenario: str | os.PathLike[str] | Mapping[str, Any],
        *,
        seed: int | None = None,
        agents: int | None = None,
        model: str | None = None,
        settings: Mapping[str, float] | None = None,
        backend: Literal["auto", "cpu", "cuda"] = "auto",
        threads: int = 0,
    ) -> None:
        if backend not in _BACKENDS:
            raise InputError(f"'backend' must be one of {', '.join(_BACKENDS)}, not {backend!r}")
        seed = None if seed is None else whole(seed, "seed", bits=63)
        agents = None if agents is None else whole(agents, "agents", 1)
        threads = whole(threads, "threads", bits=12)
        source = toml_of(scenario) if isinstance(scenario, Mapping) else os.fspath(scenario)
        self._core = _core.Simulation(
            source,
            isinstance(scenario, Mapping),
            seed,
            agents,
            model,
            dict(settings or {}),
            _BACKENDS.index(backend),
            threads,
        )
        self._gpu = self._core.gpu()
        for warning in self._core.warnings():
            warnings.warn(warning, stacklevel=2)

    @property
    def backend(self) -> Literal["cpu", "cuda"]:
        return "cpu" if self._gpu < 0 else "cuda"

    def step(self, count: int = 1) -> None:
        """On a GPU this may return before the last steps are done."""
        count = whole(count, "count")
        pace = _Pace(1 if self._gpu < 0 else 32)
        while count > pace.steps:
            self._core.step(pace.steps)
            count -= pace.steps
            if self._gpu >= 0:
                self._core.statistics()  # waits
            pace.adapt()
        self._core.step(count)

    def run(self, until: float | None = None, *, fps: float = 10) -> Recording:
        """Steps until all have arrived, until that time, or until they stall. It records `fps` frames a second."""
        every = round(STEPS_PER_SECOND / fps) if fps > 0 else 0
        if fps != 0 and not math.isclose(every * fps, STEPS_PER_SECOND):
            raise InputError(f"'fps' must be 0, or {STEPS_PER_SECOND} divided by a whole number; not {fps}")
        columns: list[list[NDArray[Any]]] = [
            [np.empty(0, np.int64)],
            [np.empty(0, np.uint32)],
            [np.empty((0, 2))],
            [np.empty(0, np.uint32)],
        ]
        pace = _Pace(1)

        def watch(now: _core.Statistics) -> int:
            pace.adapt()
            if every == 0:
                return pace.steps
            frame, since = divmod(now.step, every)
            if since == 0:
                people = self.people()
                parts: list[NDArray[Any]] = [np.full(len(people), frame), people.ids, people.positions, people.floors]
                for column, part in zip(columns, parts, strict=True):
                    column.append(part)
            return min(pace.steps, every - since)

        stalled = self._core.run(until, watch)
        frames, ids, positions, floors = map(np.concatenate, columns)
        return Recording(
            end=self.statistics(), stalled=stalled, fps=fps, frames=frames, ids=ids, positions=positions, floors=floors
        )

    def set_stream(self, stream: int) -> None:
        """Orders the GPU's work with another stream than the default, such as `torch.cuda.Stream().cuda_stream`."""
        self._core.set_stream(stream)

    def reset(self) -> None:
        self._core.reset()

    def set_parameter(self, name: str, value: float) -> None:
        self._core.set_parameter(name, value)

    def statistics(self) -> Statistics:
        now = self._core.statistics()
        services = (Service(**_fields(Service, service)) for service in now.counters)
        by_name: dict[str, Any] = {
            "exits": dict(zip(self._core.exit_names, now.exits, strict=True)),
            "states": dict(zip(self._core.state_names(), now.states, strict=True)),
            "counters": dict(zip(self._core.counter_names, services, strict=False)),
        }
        return Statistics(**_fields(Statistics, now) | by_name)

    def state_names(self) -> list[str]:
        """What the numbers in `People.states` stand for. Empty if the scenario has no behaviour."""
        return self._core.state_names()

    def state_hash(self) -> str:
        """As in summary.json."""
        return f"{self._core.state_hash():016x}"

    def people(self) -> People:
        return People(**self._core.people())

    def arrays(self) -> Arrays:
        shared = self._core.arrays()
        exports = _fields(Arrays, shared)
        if shared.gpu < 0:
            return Arrays(**{name: export() for name, export in exports.items()})
        itself = weakref.ref(self)

        def wait() -> None:
            if (simulation := itself()) is not None:
                simulation.statistics()

        return Arrays(**{name: GpuArray(export, shared.rows, shared.gpu, wait) for name, export in exports.items()})

    def add_people(
        self, positions: ArrayLike, *, crowd: str = "", speed: ArrayLike | None = None, floor: int = 0
    ) -> NDArray[np.uint32]:
        """Adds all or none, and returns their ids. `crowd`, by default the first, gives their goal, size and speed."""
        spots = pairs(positions, "positions")
        first = self._core.add_people(
            spots, crowd, numbers(math.nan if speed is None else speed, "speed", len(spots)), whole(floor, "floor")
        )
        return np.arange(first, first + len(spots), dtype=np.uint32)

    def remove_people(self, ids: ArrayLike) -> None:
        """They count as arrived, at no exit."""
        self._core.remove_people(ids_of(ids))

    def steer(self, ids: ArrayLike, velocities: ArrayLike | None) -> None:
        """Sets desired velocities until they are changed. None or NaN sends people back to their own goal."""
        who = ids_of(ids)
        self._core.steer(who, pairs((math.nan, math.nan) if velocities is None else velocities, "velocities", len(who)))

    def send(self, ids: ArrayLike, destinations: ArrayLike, *, leave: bool = False) -> None:
        """Makes people follow a path to a place on their floor, where they stay or leave."""
        who = ids_of(ids)
        self._core.send(who, pairs(destinations, "destinations", len(who)), bool(leave))

    def walkable(self, floor: int = 0) -> shapely.Geometry:
        return shapely.from_wkt(self._core.walkable(whole(floor, "floor")))

    def set_door(self, name: str, *, open: bool) -> None:
        """Opens or shuts a door, or removes or brings back an obstacle."""
        self._core.set_door(name, bool(open))

    def limit_flow(self, door: str, max_flow: float) -> None:
        self._core.limit_flow(door, max_flow)

    def add_obstacle(self, name: str, area: Shape, *, floor: int = 0) -> None:
        self._core.add_obstacle(name, wkt_of(area), whole(floor, "floor"))

    def move_obstacle(self, name: str, area: Shape, *, floor: int = 0) -> None:
        self._core.move_obstacle(name, wkt_of(area), whole(floor, "floor"))

    def set_event(self, name: str, *, on: bool) -> None:
        self._core.set_event(name, bool(on))

    def find_paths(self, starts: ArrayLike, ends: ArrayLike, *, radius: float = 0.18, floor: int = 0) -> Paths:
        lengths, offsets, points = self._core.find_paths(
            *both_ends(starts, ends, ("starts", "ends")), radius, whole(floor, "floor")
        )
        return Paths(lengths=lengths, points=[points[first:end] for first, end in itertools.pairwise(offsets)])

    def can_see(
        self,
        viewpoints: ArrayLike,
        targets: ArrayLike,
        *,
        range: float = math.inf,
        facing: ArrayLike = (0, 0),
        field_of_view: float = 360,
        bodies: bool = False,
        floor: int = 0,
    ) -> NDArray[np.bool_]:
        """`field_of_view` is in degrees round `facing`. With `bodies`, people block the view too."""
        starts, ends = both_ends(viewpoints, targets, ("viewpoints", "targets"))
        return self._core.can_see(
            starts,
            ends,
            pairs(facing, "facing", len(starts)),
            range,
            field_of_view,
            bool(bodies),
            whole(floor, "floor"),
        ).astype(np.bool_)
