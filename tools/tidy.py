"""Runs clang-tidy on the given files, or on all: also the kernels, and files that this build leaves out."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ["engine", "render", "sim", "tests", "tools"]
COMMANDS = {
    Path(entry["file"]): entry["command"] for entry in json.loads((ROOT / "build/compile_commands.json").read_text())
}


def compiler_flags(file: Path) -> list[str] | None:
    """None for a file that cannot be compiled here."""
    own = ["--", "-std=c++20", f"-I{ROOT}"]
    if file not in COMMANDS:
        return [*own, f"-isystem{ROOT}/build/render/glad/include"] if file.name.startswith("no_") else None
    if file.suffix != ".cu":
        # The stable_sort of libstdc++ 12 calls a function that it deprecates. The build still checks our own calls.
        quiet = ["unknown-warning-option", "deprecated-declarations"]
        return ["-p", str(ROOT / "build"), *(f"--extra-arg=-Wno-{name}" for name in quiet)]
    toolkit = Path(shutil.which(COMMANDS[file].split()[0]) or "").resolve().parent.parent
    return [*own, "-xcuda", "--cuda-host-only", f"--cuda-path={toolkit}", f"-isystem{toolkit}/include/cccl", "-w"]


def check(file: Path) -> bool:
    flags = compiler_flags(file)
    if flags is None:
        print(f"SKIPPED {file}: not part of this build")
        return True
    tidy = Path(sys.executable).with_name("clang-tidy")
    done = subprocess.run([str(tidy), "--quiet", str(file), *flags], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    files = [Path(name).resolve() for name in sys.argv[1:]] or [
        file for folder in FOLDERS for pattern in ("*.cpp", "*.cu") for file in (ROOT / folder).rglob(pattern)
    ]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(check, files))
    print(f"clang-tidy: {sum(passed)} of {len(passed)} files are clean")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
