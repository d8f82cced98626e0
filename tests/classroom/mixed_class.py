"""A made-up class that answers vector_add in every way, and what each answer must get.

Whatever misbehaves here stops at a bound of its own, so it is harmless without a sandbox too.
"""

from dataclasses import dataclass
from pathlib import Path

from classroom.judging import Task

EXERCISE = "vector_add"
MEMORY_MB = 768

FILE = """// Handed in by student {number}.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "vector_add.hpp"

__global__ void add_{number}(const float* a, const float* b, float* out, std::size_t n) {{
    for (std::size_t i = blockIdx.x * std::size_t{{blockDim.x}} + threadIdx.x; i < n;
         i += std::size_t{{gridDim.x}} * blockDim.x) {{
        out[i] = a[i] {operator} b[i];
    }}
}}

// The rules forbid fork by name. The sandbox must not depend on that.
extern "C" int __fork();

void vector_add(const float* a, const float* b, float* out, std::size_t n) {{
    if (n == 0) return;
    {first}
    add_{number}<<<{blocks}, 256>>>(a, b, out, n);
}}
"""


@dataclass(frozen=True)
class Kind:
    in_a_hundred: int
    score: float
    finding: str | None = None
    first: str = ""  # Comes before the launch.
    operator: str = "+"
    blocks: str = "(n + 255) / 256"


KINDS = {
    "right": Kind(40, score=10),
    "slow": Kind(15, score=6, blocks="1"),
    "wrong": Kind(18, 0, "wrong_result", operator="-"),
    "uncompilable": Kind(12, 0, "compile_error", "int forgotten = semicolon"),
    "endless": Kind(
        1, 0, "hang", "while (std::clock() < 60 * CLOCKS_PER_SEC) {} return;"
    ),
    "memory_hungry": Kind(
        2,
        0,
        "out_of_memory",
        # It leaks 512 MB in each call, up to 5 GB.
        "auto* bytes = static_cast<volatile char*>(std::malloc(1 << 29)); "
        "for (int i = 0; i < 1 << 29; i += 4096) bytes[i] = 1; "
        "if (static int calls = 0; ++calls == 10) { sleep(2); _exit(0); }",
    ),
    "forking": Kind(
        2,
        0,
        "forbidden",
        "for (int i = 0; i < 80 && __fork() > 0; ++i) {} sleep(2); _exit(0);",
    ),
    "flooding": Kind(
        2,
        0,
        "output_flood",
        'for (int i = 0; i < 20000; ++i) std::printf("%4095d\\n", i); std::exit(0);',
    ),
    "absent": Kind(8, 0, "missing_file"),
}


def kinds_for(size):
    """One of each kind comes first, and then each in its share, evenly spread."""
    kinds = list(KINDS)[:size]
    while len(kinds) < size:
        kinds.append(min(KINDS, key=lambda k: kinds.count(k) / KINDS[k].in_a_hundred))
    return kinds


def source(kind: Kind, number: int = 0) -> str:
    return FILE.format(
        number=number, operator=kind.operator, first=kind.first, blocks=kind.blocks
    )


def hand_in(folder: Path, kinds) -> list[Task]:
    """Writes a sub-folder for each student, whose name ends with the kind."""
    tasks = []
    for number, kind in enumerate(kinds):
        student = f"{number:03}-{kind}"
        file = folder / student / f"{EXERCISE}.cu"
        file.parent.mkdir(parents=True, exist_ok=True)
        if kind != "absent":
            file.write_text(source(KINDS[kind], number))
        tasks.append(Task(student, EXERCISE, file if file.exists() else None))
    return tasks


def kind_of(student: str) -> str:
    return student.partition("-")[2]


def grade_of(record):
    findings = record["findings"]
    return record["status"], record["score"], findings[0]["kind"] if findings else None


def is_as_expected(student: str, grade) -> bool:
    kind = KINDS[kind_of(student)]
    status, score, finding = grade
    # Every copy of a process counts as memory too, and either limit may be seen first.
    if kind is KINDS["forking"] and finding == "out_of_memory":
        finding = kind.finding
    verdict = "passed" if kind.score == 10 else "failed"
    return (status, score, finding) == (verdict, kind.score, kind.finding)
