"""Runs clang-tidy on each unit of the build, also the kernels, and on the files that this build leaves out.

Arguments narrow that to the units whose path holds one of them, such as "import".
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("CROWDSIM_BUILD", "build")
COMMANDS = {
    Path(entry["file"]): entry["command"] for entry in json.loads((BUILD / "compile_commands.json").read_text())
}


def compiler_flags(file: Path) -> list[str]:
    own = ["--", "-std=c++20", f"-I{ROOT}", f"-I{ROOT}/sim/include"]
    if file not in COMMANDS:
        return [*own, f"-isystem{BUILD}/render/glad/include"]
    if file.suffix != ".cu":
        of_gcc = ("-fsanitize", "-fno-sanitize", "-fsched")
        kept = [word for word in shlex.split(COMMANDS[file])[1:-4] if not word.startswith(of_gcc)]
        # Warnings are the build's to give: Clang would warn inside libstdc++ 12, and between the files of a unit.
        return ["--", *kept, "-w"]
    toolkit = Path(shutil.which(COMMANDS[file].split()[0]) or "").resolve().parent.parent
    return [*own, "-xcuda", "--cuda-host-only", f"--cuda-path={toolkit}", f"-isystem{toolkit}/include/cccl", "-w"]


def check(file: Path) -> bool:
    tidy = [str(Path(sys.executable).with_name("clang-tidy")), "--quiet", f"--config-file={ROOT}/.clang-tidy"]
    done = subprocess.run([*tidy, str(file), *compiler_flags(file)], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    built = {file for file in COMMANDS if file.suffix == ".cxx" or not file.is_relative_to(BUILD)}
    left_out = {file for folder in ("render", "sim") for file in (ROOT / folder).rglob("no_*.cpp")}
    files = [file for file in sorted(built | left_out) if any(part in str(file) for part in sys.argv[1:] or [""])]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(check, files))
    print(f"clang-tidy: {sum(passed)} of {len(passed)} units are clean")
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
