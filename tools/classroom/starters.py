"""An instructor may reword a starter, but may also have tried the exercise in it."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from classroom.course import Exercise
from classroom.judging import Rules, Task, judge_all
from classroom.support import UsageError, say, some_of

_OWN_CODE = Rules(seed=0, backend="emu", sandbox=False)


def require_unsolved(exercises: Sequence[Exercise]) -> None:
    """Only a verdict can tell: an answer may be committed, and may still say TODO."""
    say("Making sure that no starter holds its answer.")
    tasks = [Task("starter", each.name, each.starter) for each in exercises]
    with tempfile.TemporaryDirectory() as scratch:
        verdicts = judge_all(tasks, _OWN_CODE, Path(scratch))
    for verdict in verdicts:
        if verdict.record["status"] == "error":
            say(
                f"{verdict.task.file} got no verdict, so read it before you share this: "
                + verdict.record["error"]
            )
    if solved := [each.task for each in verdicts if each.record["score"] > 0]:
        raise UsageError(
            "a starter that earns points would give the answer away: "
            f"{some_of([str(task.file) for task in solved])}. "
            f"`warpbook reset {solved[0].exercise}` brings back a starter, "
            "unless the answer was pushed to the course's repository."
        )


def notes_on_solved(exercises: Sequence[Exercise]) -> Iterator[str]:
    """Likeness leaves out what the starter gave, so a solved one hides copies."""
    for exercise in exercises:
        is_the_reference = (
            exercise.solution is not None
            and exercise.starter.exists()
            and exercise.starter.read_bytes() == exercise.solution.read_bytes()
        )
        if exercise.is_passed or is_the_reference:
            yield (
                f"Your own {exercise.name}.cu is solved, so copies of an answer may go "
                f"unnoticed. Run `warpbook reset {exercise.name}`, and grade again."
            )
