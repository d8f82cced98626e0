"""Slips that `grade` can see, but cannot refuse, since each may be meant."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from classroom import folder
from classroom.assignment import Assignment
from classroom.marks import Grade
from classroom.support import plain_number, some_of


def about_the_folder(
    out: Path, assignment: Assignment, overrides: Path | None, has_roster: bool
) -> Iterator[str]:
    """Call it before the reports are written anew."""
    earlier = folder.earlier_title(out)
    if assignment.is_titled and earlier not in (None, assignment.title):
        yield (
            f"This folder held the results of '{earlier}', whose seed and overrides carry "
            "over. Give each assignment a folder of its own."
        )
    if not has_roster and (out / folder.GRADEBOOK).exists():
        yield (
            f"{folder.GRADEBOOK} is from an earlier run. Give --roster again before you "
            "import it."
        )
    usual = out / folder.OVERRIDES
    if usual.exists() and usual.resolve() != overrides:
        yield f"{usual} is not in use. --overrides goes back to it."


def about_the_marks(grades: Sequence[Grade], assignment: Assignment) -> Iterator[str]:
    if assignment.left_out:
        yield (
            f"These are not the whole assignment's marks: --exercises left out "
            f"{some_of(assignment.left_out)}."
        )
    too_high = [
        f"{grade.student.label} has {plain_number(grade.score)}"
        for grade in grades
        if grade.score > grade.max_score
    ]
    if too_high:
        yield (
            f"Overrides give more than the {plain_number(assignment.max_score)} points "
            f"that there are: {some_of(too_high)}."
        )
