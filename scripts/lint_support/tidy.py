"""Runs clang-tidy on several files at a time.

clang-tidy spends about fifteen seconds on the library headers of each file, and one on the file.
So files of one target are read as a single unit, unless they define the same private names.

A unit starts with the headers that its target precompiles, as each file does for the compiler.
Otherwise a file that relies on one would pass or fail by the company that it happens to have.
"""

import json
import os
import re
import shlex
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from layers import own_includes

MOST_IN_A_UNIT = 24
# clang 14 cannot parse these, so files that use them rely on nvcc's warnings as errors.
UNREADABLE = re.compile(
    r"^#include <(cub/|thrust/|cuda/|curand_kernel|mma\.h|cuda_(bf16|fp16|pipeline)|cooperative)", re.M
)
DEFINITION = re.compile(
    r"^(?:struct|class|enum class|using) (\w+)"
    r"|^(?!TEST|namespace|template)[A-Za-z_][^(={]*?[ &*](\w+)(?:\(|\[| =|\{)",
    re.M,
)
CUDA_FLAGS = (
    "-xcuda",
    "--cuda-host-only",
    "-nocudalib",
    "-Wno-unknown-cuda-version",
    "-D__grid_constant__=",
    "-D__cluster_dims__(...)=",
    "-D__CLANG_CUDA_TEXTURE_INTRINSICS_H__",
    f"-isystem{Path(__file__).parent}/cuda",
)


@dataclass
class Unit:
    flags: tuple[str, ...]
    files: list[Path] = field(default_factory=list)
    names: set[str] = field(default_factory=set)


@cache
def precompiled_flags(header: str) -> tuple[str, ...]:
    """Names the headers one by one, since clang would try to load GCC's compiled form of the list."""
    names = re.findall(r"^#include <(.+)>", Path(header).read_text(), re.M)
    return tuple(f"--include={name}" for name in names)


def flags_of(entry: dict[str, str]) -> tuple[str, ...]:
    words = shlex.split(entry["command"].replace("-isystem ", "-isystem").replace("-isystem=", "-isystem"))
    flags = [word for word in words if word.startswith(("-D", "-I", "-isystem", "-fopenmp", "-fPIC"))]
    if "-include" in words:
        flags += precompiled_flags(words[words.index("-include") + 1])
    if not entry["file"].endswith(".cu"):
        return ("-std=c++20", *flags)
    return ("-std=c++20", *CUDA_FLAGS, f"--cuda-path={Path(words[0]).resolve().parents[1]}", *flags)


def sources_in(file: Path) -> list[Path]:
    """The file itself, or those that the build has put together in it."""
    if file.parent.name != "Unity":
        return [file]
    return [Path(name) for name in re.findall(r'^#include "(.+)"', file.read_text(), re.M)]


@cache
def headers_of(root: Path, file: Path) -> frozenset[Path]:
    direct = [root / name for name in own_includes(file) if (root / name).exists()]
    return frozenset(direct).union(*(headers_of(root, header) for header in direct))


def sources_for(root: Path, compiled: list[Path], chosen: list[Path]) -> list[Path]:
    """The chosen sources, and for each chosen header that none of them reads, one that does."""
    sources = [file for file in compiled if file in chosen]
    for header in (file for file in chosen if file.suffix in (".hpp", ".cuh")):
        if not any(header in headers_of(root, source) for source in sources):
            sources += [file for file in compiled if header in headers_of(root, file)][:1]
    return sources


def units_of(sources: list[Path], flags: dict[Path, tuple[str, ...]]) -> list[Unit]:
    units: list[Unit] = []
    for source in sources:
        names = {name for match in DEFINITION.findall(source.read_text()) for name in match if name}
        fitting = (unit for unit in units if unit.flags == flags[source] and len(unit.files) < MOST_IN_A_UNIT)
        unit = next((unit for unit in fitting if not unit.names & names), None)
        if unit is None:
            units.append(unit := Unit(flags[source]))
        unit.files.append(source)
        unit.names |= names
    return units


def complaints(root: Path, flags: tuple[str, ...], files: list[Path]) -> str:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as unit:
        unit.writelines(f'#include "{file}"  // NOLINT(bugprone-suspicious-include)\n' for file in files)
        unit.flush()
        command = ["clang-tidy", "--quiet", f"--config-file={root}/.clang-tidy", unit.name, "--", *flags]
        done = subprocess.run(command, capture_output=True, text=True)
    if "clang-diagnostic-error" in done.stdout and len(files) > 1:
        half = len(files) // 2  # The files may only have clashed with each other.
        return complaints(root, flags, files[:half]) + complaints(root, flags, files[half:])
    return "" if done.returncode == 0 else done.stdout or done.stderr


def check(root: Path, build_folder: Path, files: list[Path], chosen: list[Path]) -> bool:
    entries = json.loads((build_folder / "compile_commands.json").read_text())
    flags = {source: flags_of(entry) for entry in entries for source in sources_in(Path(entry["file"]))}
    for stand_in in (file for file in files if file.name.endswith(".nocuda.cpp")):
        flags.setdefault(
            stand_in, next(flags[file] for file in flags if file.parent == stand_in.parent and file.suffix == ".cpp")
        )

    def is_readable(file: Path) -> bool:
        return not any(UNREADABLE.search(part.read_text()) for part in (file, *headers_of(root, file)))

    sources = sources_for(root, [file for file in files if file in flags and is_readable(file)], chosen)
    units = sorted(units_of(sources, flags), key=lambda unit: -len(unit.files))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        found = "".join(pool.map(lambda unit: complaints(root, unit.flags, unit.files), units))
    print(f"{found}clang-tidy: {len(sources)} files in {len(units)} units,", "FAILED" if found else "clean")
    return not found
