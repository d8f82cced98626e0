#!/usr/bin/env python3
"""Runs clang-tidy on the given files, as many at a time as there are cores.

usage: .ci/tidy.py BUILD_FOLDER FILE...

Nearly all of clang-tidy's time goes on system headers. So those are precompiled, and
files that the build compiles as one batch are checked as one.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMMON_HEADERS = [
    "algorithm",
    "array",
    "cmath",
    "cstdio",
    "stdexcept",
    "string",
    "vector",
]
HOST_HEADERS = ["functional", "map", "memory", "optional", "utility", "fmt/format.h"]


def output_of(*command: str) -> str:
    return subprocess.check_output(command, text=True).strip()


def cached(build: Path, name: str) -> str:
    cache = (build / "CMakeCache.txt").read_text()
    return str(re.findall(rf"^{name}:[A-Z]*=(.*)$", cache, re.MULTILINE)[0])


def common_flags(build: Path) -> list[str]:
    """Selects the headers of the g++ that builds the project, not clang's own."""
    cxx = cached(build, "CMAKE_CXX_COMPILER")
    return [
        "-std=c++20",
        "--no-default-config",
        f"--target={output_of(cxx, '-dumpmachine')}",
        f"--sysroot={output_of(cxx, '-print-sysroot') or '/'}",
        f"--gcc-install-dir={Path(output_of(cxx, '-print-libgcc-file-name')).parent}",
    ]


def cuda_flags(build: Path) -> list[str]:
    """Stands in for nvcc's command lines, which clang cannot read."""
    headers = cached(build, "WARPBOOK_CUDA_HEADERS")
    return [
        "-xcuda",
        "--cuda-host-only",
        "-nocudalib",
        "-Wno-unknown-cuda-version",
        f"--cuda-path={headers}/..",
        f"-isystem{headers}",
        f"-isystem{headers}/cccl",
        f"-I{ROOT}/chapters/include",
        f"-I{ROOT}/tools",
    ]


def preprocessor_flags(command: str) -> list[str]:
    flags = []
    for word, following in pairwise(shlex.split(command)):
        if word == "-isystem":
            flags.append(word + following)
        elif word.startswith(("-I", "-D")):
            flags.append(word)
    return flags


def members(unit: Path) -> set[Path]:
    """The files in one of CMake's batches, or else just the file."""
    if unit.parent.name != "Unity":
        return {unit.resolve()}
    included = re.findall(r'^#include "(.*)"', unit.read_text(), re.MULTILINE)
    return {(unit.parent / name).resolve() for name in included}


def host_units(build: Path, wanted: set[Path]) -> dict[Path, list[str]]:
    """What to check, with its flags, so that every wanted file is covered."""
    units = {}
    left = set(wanted)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        unit = Path(entry["file"])
        if covered := members(unit) & left:
            units[unit] = preprocessor_flags(entry["command"])
            left -= covered
    # The launcher's probes are in no target.
    return units | {unit: [] for unit in left}


def precompile(headers: list[str], flags: list[str], product: Path) -> list[str]:
    """Returns the flags that use the result."""
    source = product.with_suffix(".cpp")
    source.write_text("".join(f"#include <{header}>\n" for header in headers))
    emit = ["-S", "-Xclang", "-emit-pch", "-fpch-instantiate-templates"]
    subprocess.run(["clang", *flags, *emit, source, "-o", product], check=True)
    return [*flags, "-include-pch", str(product)]


def tidy(unit: Path, flags: list[str]) -> bool:
    command = ["clang-tidy", "--quiet"]
    if unit.parent.name == "Unity":
        command.append(f"--config-file={ROOT}/.clang-tidy")
        command.append("--checks=-bugprone-suspicious-include")
    result = subprocess.run(
        [*command, unit, "--", *flags], capture_output=True, text=True, check=False
    )
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    files = {Path(name).resolve() for name in sys.argv[2:]}
    kernels = {file for file in files if file.suffix == ".cu"}
    units = host_units(build, files - kernels)
    common = common_flags(build)
    libraries = [
        flag for flags in units.values() for flag in flags if "-isystem" in flag
    ]

    with (
        tempfile.TemporaryDirectory() as scratch,
        ThreadPoolExecutor(os.cpu_count()) as pool,
    ):
        host = precompile(
            COMMON_HEADERS + HOST_HEADERS,
            common + list(dict.fromkeys(libraries)),
            Path(scratch, "host.pch"),
        )
        device = precompile(
            COMMON_HEADERS, common + cuda_flags(build), Path(scratch, "device.pch")
        )
        jobs = [pool.submit(tidy, unit, host + flags) for unit, flags in units.items()]
        jobs += [pool.submit(tidy, file, device) for file in sorted(kernels)]
        return 0 if all(job.result() for job in jobs) else 1


if __name__ == "__main__":
    sys.exit(main())
