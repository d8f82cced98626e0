"""Grade a class: from a platform's download to marks and feedback."""

import argparse
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from classroom import cautions, folder, summary
from classroom.assignment import Assignment, from_arguments
from classroom.enrolment import enrol, find_student
from classroom.finding import Work, find_work
from classroom.grade_options import add_arguments
from classroom.gradebook.filling import fill_gradebook, require_its_own_column
from classroom.gradebook.matching import Pairing
from classroom.gradebook.roster import Roster, read_roster
from classroom.intake.exports import open_export
from classroom.judging import Rules, Slurm, Task, Verdict, judge_all, locked
from classroom.marks import Answer, Grade, exercise_record, lateness_of
from classroom.overrides import read_overrides
from classroom.results import Results
from classroom.review import review
from classroom.starters import notes_on_solved
from classroom.student import Student
from classroom.support import UsageError, counted, say, some_of

__all__ = ["add_arguments", "run"]


@dataclass(frozen=True)
class _Intake:
    works: dict[Student, dict[str, Work]]
    roster: Roster | None
    pairing: Pairing
    notes: list[str]


def run(arguments: argparse.Namespace) -> int:
    out = arguments.out.resolve()
    _check_options(arguments, out)
    assignment = from_arguments(arguments)
    seed = assignment.seed if arguments.seed is None else arguments.seed
    if arguments.dry_run:
        overrides = folder.recall(out, seed, arguments.overrides).overrides
        with tempfile.TemporaryDirectory() as store:
            intake = _take_in(arguments, assignment, overrides, Path(store))
        summary.print_files(intake.works, intake.notes, intake.pairing)
        return 0

    out.mkdir(parents=True, exist_ok=True)
    with locked(out):
        memory = folder.recall(out, seed, arguments.overrides)
        intake = _take_in(arguments, assignment, memory.overrides, out / folder.WORK)
        folder.remember(out, memory)
        rules = _rules(arguments, assignment, memory)
        if arguments.replay:
            _replay(arguments.replay, intake, assignment, rules, out)
        grades = _grade(intake.works, assignment, rules, out)
        notes = intake.notes + list(cautions.about_the_marks(grades, assignment))
        if intake.roster:
            path = out / folder.GRADEBOOK
            notes += fill_gradebook(
                path, intake.roster, intake.pairing, grades, assignment
            )
        items = review(grades, assignment)
        results = Results(assignment, memory.seed, grades, items, intake.pairing, notes)
        folder.write_reports(out, results)
    summary.print_results(results, arguments.out)
    return 0


def _check_options(arguments: argparse.Namespace, out: Path) -> None:
    submissions = arguments.submissions.resolve()
    if not submissions.exists():
        raise UsageError(f"there is no {arguments.submissions}.")
    if out.is_relative_to(submissions):
        raise UsageError(
            "--out must not lie among the submissions: it would be a student."
        )
    if out.exists() and not out.is_dir():
        raise UsageError(f"--out must be a folder, and {arguments.out} is a file.")
    written = (out / folder.GRADES_CSV, out / folder.GRADEBOOK)
    if arguments.roster and arguments.roster.resolve() in written:
        raise UsageError(
            f"{arguments.roster} would be overwritten. Give the roster another name."
        )
    if arguments.column and not arguments.roster:
        raise UsageError("--column needs --roster.")
    if arguments.sbatch and not arguments.slurm:
        raise UsageError("--sbatch needs --slurm.")


def _take_in(
    arguments: argparse.Namespace,
    assignment: Assignment,
    overrides: Path | None,
    store: Path,
) -> _Intake:
    """Reads every input, so that a mistake in one shows before the long wait."""
    encoding, policy = arguments.encoding, assignment.late
    decisions = read_overrides(overrides, assignment) if overrides else []
    roster = None
    if arguments.roster:
        roster = read_roster(
            arguments.roster, [assignment.title], arguments.column, encoding
        )
        if assignment.is_titled:
            require_its_own_column(roster, assignment.title)
    ids = {person.platform_id for person in roster.people} if roster else set()
    with open_export(arguments.submissions, encoding, ids) as export:
        submitters = list(export.students.values())
        students, pairing = enrol(
            submitters, roster, decisions, policy.zone if policy else None
        )
        say(
            f"Reading the work of {counted(len(students), 'student')} ({export.platform})."
        )
        works = {
            each: find_work(
                each.sources, assignment, store, each.override.files, encoding
            )
            for each in students
        }
    for student in students:
        student.sources = []  # They hold an archive's whole index in memory.

    notes = [f"Overrides come from {overrides}."] if overrides else []
    notes += cautions.about_the_folder(
        arguments.out.resolve(), assignment, overrides, has_roster=roster is not None
    )
    notes += notes_on_solved([problem.exercise for problem in assignment.problems])
    if export.strays:
        notes.append(
            f"Ignored, as they belong to no student: {some_of(export.strays)}."
        )
    if added := [student.label for student in students if student.is_added]:
        notes.append(f"Only in the overrides: {some_of(added)}.")
    untimed = [student.label for student in students if _lacks_a_time(student)]
    if policy and untimed:
        notes.append(
            f"Taken as on time, since nothing says when they handed in: {some_of(untimed)}."
        )
    return _Intake(works, roster, pairing, notes)


def _lacks_a_time(student: Student) -> bool:
    override = student.override
    is_settled = (
        override.handed_in
        or override.days_late is not None
        or override.total is not None
    )
    # Canvas gives no times, but it marks all who are late.
    is_known = student.handed_in or student.marked_late or student.platform == "Canvas"
    return not (is_settled or is_known)


def _rules(
    arguments: argparse.Namespace, assignment: Assignment, memory: folder.Memory
) -> Rules:
    inputs = (
        arguments.submissions,
        arguments.assignment,
        arguments.roster,
        memory.overrides,
    )
    return Rules(
        seed=memory.seed,
        backend=arguments.backend,
        judge=assignment.judge,
        card=assignment.card,
        thresholds={p.name: p.threshold for p in assignment.problems if p.threshold},
        private=assignment.private,
        jobs=arguments.jobs,
        sandbox=not arguments.no_sandbox,
        slurm=Slurm(tuple(arguments.sbatch)) if arguments.slurm else None,
        secrets=tuple(path.resolve() for path in inputs if path),
    )


def _grade(
    works: dict[Student, dict[str, Work]],
    assignment: Assignment,
    rules: Rules,
    out: Path,
) -> list[Grade]:
    tasks = [
        Task(student.id, name, work.file)
        for student, found in works.items()
        for name, work in found.items()
    ]
    verdicts: dict[Task, Verdict] = dict(
        zip(tasks, judge_all(tasks, rules, out), strict=True)
    )
    grades = []
    for student, found in works.items():
        answers = []
        for problem in assignment.problems:
            work = found[problem.name]
            verdict = verdicts[Task(student.id, problem.name, work.file)]
            record = exercise_record(problem, work, verdict.record)
            mark = student.override.marks.get(problem.name)
            answers.append(Answer(problem, work, record, verdict.report, mark))
        grades.append(Grade(student, answers, lateness_of(student, assignment.late)))
    return grades


def _replay(
    typed: str, intake: _Intake, assignment: Assignment, rules: Rules, out: Path
) -> None:
    """The new verdicts replace the stored ones, so the reports that follow have them."""
    student = find_student(list(intake.works), typed, "--replay")
    if student is None:
        raise UsageError(
            f"--replay: nobody is called '{typed}'. Use an id from grades.csv."
        )
    works = {student: intake.works[student]}
    [before] = _grade(works, assignment, rules, out)
    [after] = _grade(works, assignment, replace(rules, replay=True), out)
    summary.print_replay(before, after)
