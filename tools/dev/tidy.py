"""Runs clang-tidy on each unit of the build, also the kernels, and on the files that this build leaves out.

Arguments narrow that to the units whose path holds one of them, such as "import".
A unit that was clean is not checked again until its flags, the checks, clang-tidy or a file that it reads changes.
"""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.metadata import version
from itertools import repeat
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("CROWDSIM_BUILD", "build")
RESULTS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "crowdsim/clang-tidy"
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


def portable(text: str) -> str:
    """Takes the checkout's path out of a text, so that every clone finds the same results."""
    return text.replace(f"{ROOT}/", "").replace(str(ROOT), ".")


@cache
def content_hash(name: str) -> str:
    file = ROOT / name
    text = portable(file.read_text(errors="replace")) if file.exists() else ""
    return hashlib.sha256(text.encode()).hexdigest()


def merge_kernels(files: list[Path]) -> list[Path]:
    """Puts the kernels into one unit, since nearly all the time of each goes into the same headers."""
    # search.cu stays apart, since it and field_solver.cu give the same private name to different types.
    kernels = [file for file in files if file.suffix == ".cu" and file.stem != "search"]
    if not kernels:
        return files
    unit = BUILD / "kernels.cu"
    unit.write_text("".join(f'#include "{file}"\n' for file in kernels))
    COMMANDS[unit] = COMMANDS[kernels[0]]
    return [unit, *(file for file in files if file not in kernels)]


def check(file: Path, started: float) -> bool:
    flags = compiler_flags(file)
    command = [version("clang-tidy"), content_hash(".clang-tidy"), str(file), *flags]
    record = RESULTS / hashlib.sha256(portable(" ".join(command)).encode()).hexdigest()
    if record.exists() and all(content_hash(name) == known for name, known in json.loads(record.read_text()).items()):
        return True

    tidy = [str(Path(sys.executable).with_name("clang-tidy")), "--quiet", f"--config-file={ROOT}/.clang-tidy"]
    # With -H, Clang lists each file that it includes, after a row of dots.
    done = subprocess.run([*tidy, str(file), *flags, "-H"], capture_output=True, text=True, check=False)
    included = re.compile(r"^\.+ (.*)\n", re.MULTILINE)
    if done.returncode != 0:
        print(done.stdout + included.sub("", done.stderr), flush=True)
        return False
    read = {str(file), *included.findall(done.stderr)}
    # A file that was edited meanwhile may not be the one that was checked.
    if all(os.path.getmtime(name) <= started for name in read):
        RESULTS.mkdir(parents=True, exist_ok=True)
        draft = record.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps({name: content_hash(name) for name in map(portable, read)}))
        draft.replace(record)
    return True


def main() -> int:
    built = {file for file in COMMANDS if file.suffix == ".cxx" or not file.is_relative_to(BUILD)}
    left_out = {file for folder in ("render", "sim") for file in (ROOT / folder).rglob("no_*.cpp")}
    files = [file for file in sorted(built | left_out) if any(part in str(file) for part in sys.argv[1:] or [""])]
    files = merge_kernels(files)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(check, files, repeat(time.time())))
    print(f"clang-tidy: {sum(passed)} of {len(passed)} units are clean")
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
