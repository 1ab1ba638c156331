import os
from typing import TYPE_CHECKING, Literal, Self

from crowdsim import _core
from crowdsim._core import InputError

if TYPE_CHECKING:
    from crowdsim._simulation import Simulation

_FORMATS = ("sqlite", "text", "hdf5")


class TrajectoryWriter:
    """Writes a simulation's trajectory into a folder, as `crowdsim run` does. Use it in a `with` block.

    Pass it to `Simulation.run`, or call `record` between your own steps. It begins with the first frame that is not yet
    past, and replaces earlier files only with `overwrite`.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        simulation: "Simulation",
        *,
        format: Literal["sqlite", "text", "hdf5"] = "sqlite",
        fps: float = 10,
        overwrite: bool = False,
    ) -> None:
        """Opens the files, and makes the folder if need be."""
        if format not in _FORMATS:
            raise InputError(f"'format' must be one of {', '.join(_FORMATS)}, not {format!r}")
        self._simulation = simulation
        self._core = _core.TrajectoryWriter(simulation._core, folder, _FORMATS.index(format), fps, bool(overwrite))

    def record(self) -> int:
        """Takes the frame that is due, if there is one, and returns the number of steps to the next."""
        return self._core.record()

    def close(self) -> None:
        """Returns once all frames are on the disk."""
        self._core.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
