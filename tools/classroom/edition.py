"""A copy of the course with chosen chapters and no answers, which builds on its own.

Of a chapter it names what goes in, so that a stray file there cannot leak.
"""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from classroom.course import Exercise
from classroom.support import UsageError, write_json

ROOT = Path(__file__).resolve().parents[2]

_CALIBRATION_FORMAT = 1
_TOOLS = (
    "LICENSE",
    "warpbook",
    "CMakeLists.txt",
    "CMakePresets.json",
    "cmake/*",
    "chapters/include/*",
    "tools/**/*",
)
_OF_A_LESSON = ("chapter.toml", "lesson.md", "*.hpp", "figures/*", "examples/*")
_OF_ITS_TESTS = ("*_test.cpp", "*_baseline.cu", "*_peer.cu", "*.hpp", "*.cuh")


def write_edition(exercises: Sequence[Exercise], out: Path) -> None:
    """`exercises` must be all those of their chapters."""
    copy_matching(ROOT, _TOOLS, out)
    # These draw figures from the solutions, and come close to some answers.
    shutil.rmtree(out / "tools/book/figures/programs", ignore_errors=True)
    for exercise in exercises:
        own_files = (f"{exercise.name}.cu", f"{exercise.name}.py")
        copy_matching(
            exercise.starter.parent, own_files, out / "chapters" / exercise.chapter
        )
    for folder in {exercise.starter.parent for exercise in exercises}:
        tests = folder.parents[1] / "tests" / folder.name
        copy_matching(folder, _OF_A_LESSON, out / "chapters" / folder.name)
        copy_matching(tests, _OF_ITS_TESTS, out / "tests" / folder.name)


def copy_matching(source: Path, patterns: Sequence[str], target: Path) -> None:
    """The copies can be edited, though an installed course is read-only."""
    for file in _matching(source, patterns):
        copy = target / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
        copy.chmod(0o755 if file.stat().st_mode & 0o100 else 0o644)


def _matching(folder: Path, patterns: Sequence[str]) -> Iterator[Path]:
    for pattern in patterns:
        for file in folder.glob(pattern):
            if file.is_file() and "__pycache__" not in file.parts:
                yield file


def write_calibration(
    exercises: Sequence[Exercise], judge: str | None, out: Path
) -> dict[str, list[str]]:
    """Returns, for each calibrated card model, the exercises that have a gain on it."""
    names = {exercise.name for exercise in exercises}
    cards = _calibrated_cards()
    for card in cards.values():
        card["gains"] = {n: gain for n, gain in card["gains"].items() if n in names}
    calibration = {"format": _CALIBRATION_FORMAT, "cards": cards}
    write_json(
        out / "calibration.json", calibration | ({"judge": judge} if judge else {})
    )
    return {model: list(card["gains"]) for model, card in cards.items()}


def _calibrated_cards() -> dict[str, dict[str, Any]]:
    file = course_root() / "calibration.json"
    if not file.exists():
        return {}
    try:
        stored = json.loads(file.read_bytes())
        if stored["format"] != _CALIBRATION_FORMAT:
            raise UsageError(f"{file} is from a newer release of Warpbook.")
        cards = stored.get("cards", {}).items()
        return {model: card | {"gains": dict(card["gains"])} for model, card in cards}
    except (ValueError, KeyError, TypeError, AttributeError):
        raise UsageError(
            f"{file} is damaged. Delete it, and run `warpbook calibrate` again."
        ) from None


def course_root() -> Path:
    return Path(os.environ.get("WARPBOOK_COURSE") or ROOT).resolve()
