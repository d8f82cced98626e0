"""Write an autograder for Gradescope or PrairieLearn, with no solution inside."""

import argparse
import io
import secrets
import tempfile
import zipfile
from pathlib import Path

from classroom import assignment
from classroom.edition import copy_matching, write_calibration, write_edition
from classroom.export import gradescope, prairielearn
from classroom.export.assignment_file import assignment_text
from classroom.starters import require_unsolved
from classroom.support import UsageError, write_atomically

PLATFORMS = {"gradescope": gradescope, "prairielearn": prairielearn}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("platform", choices=PLATFORMS)
    assignment.add_arguments(parser)
    parser.add_argument(
        "--out", metavar="F", type=Path, required=True, help="the zip file to write"
    )
    parser.add_argument(
        "--backend",
        choices=("emu", "gpu"),
        default="emu",
        help="gpu only where your graders have a card (default: emu)",
    )
    parser.add_argument(
        "--image",
        metavar="NAME",
        default="warpbook-grader",
        help="for PrairieLearn, the name that you will push the image under",
    )


def run(arguments: argparse.Namespace) -> int:
    task = assignment.from_arguments(arguments)
    if arguments.backend == "emu" and (task.judge == "measured" or task.card):
        raise UsageError(
            "the assignment asks for a card, but the autograder would use the emulator. "
            'Set `judge = "counted"` and no `card`, or give --backend gpu.'
        )
    if arguments.out.exists() and not zipfile.is_zipfile(arguments.out):
        raise UsageError(f"{arguments.out} is in the way. --out names a zip file.")

    platform = PLATFORMS[arguments.platform]
    with tempfile.TemporaryDirectory() as scratch:
        package = Path(scratch)
        _write_grader(task, arguments.backend, package / platform.GRADER_FOLDER)
        copy_matching(
            Path(__file__).with_name(arguments.platform + "_files"), ["**/*"], package
        )
        platform.complete_package(package, task, arguments)
        write_atomically(arguments.out, _zipped(package))
    print(
        f"Wrote {arguments.out}, worth {task.max_score:g} points. {platform.NEXT_STEP}"
    )
    return 0


def _write_grader(task: assignment.Assignment, backend: str, folder: Path) -> None:
    """What both platforms share: the course, the assignment, and their two scripts."""
    chapters = sorted({problem.exercise.chapter for problem in task.problems})
    exercises = task.course.select(chapters)
    require_unsolved(exercises)
    write_edition(exercises, folder / "course")
    write_calibration(exercises, task.judge, folder / "course")
    copy_matching(Path(__file__).with_name("common_files"), ["*"], folder)
    seed = secrets.randbits(63) if task.seed is None else task.seed
    (folder / "assignment.toml").write_text(assignment_text(task, seed))
    (folder / "backend").write_text(backend + "\n")


def _zipped(folder: Path) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(folder.rglob("*")):
            if file.is_file():
                archive.write(file, file.relative_to(folder))
    return data.getvalue()
