"""Finds each exercise's file in what a student handed in, or says why it cannot."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from classroom.assignment import Assignment
from classroom.course import Course, Exercise
from classroom.intake import names
from classroom.intake.archives import ARCHIVE_SUFFIX
from classroom.intake.inventory import Inventory, Item, take_inventory
from classroom.intake.tree import (
    Folder,
    Node,
    Unopened,
    Unreadable,
    from_disk,
    tidy_name,
)
from classroom.source_text import defines, quoted_includes, text_of
from classroom.student import name_key
from classroom.support import some_of, write_atomically


@dataclass(frozen=True)
class Work:
    """With neither a file nor a doubt, nothing was handed in."""

    file: Path | None = None
    origin: str = ""
    doubt: str = ""  # Why a person must decide.
    remark: str = ""  # Worth a look, but it holds nothing up.
    is_starter: bool = False
    has_own_headers: bool = False


@dataclass(frozen=True)
class _Candidate:
    item: Item
    digest: bytes
    is_likely: bool  # A .cu file with the exercise somewhere in its name.
    is_aside: bool


def find_work(
    sources: Sequence[Node],
    assignment: Assignment,
    store: Path,
    chosen: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> dict[str, Work]:
    """Copies the files into `store`. `chosen` names those that a person has picked."""
    try:
        with take_inventory(sources, encoding) as inventory:
            return {
                problem.name: _Search(
                    inventory, problem.exercise, assignment.course, store
                ).run((chosen or {}).get(problem.name))
                for problem in assignment.problems
            }
    except Unreadable as error:
        held = Work(doubt=f"The submission {error}.")
        return {problem.name: held for problem in assignment.problems}


def find_in_folder(
    folder: Path, assignment: Assignment, store: Path
) -> dict[str, Work]:
    node = from_disk(folder.resolve())
    sources = node.children() if isinstance(node, Folder) else [node]
    return find_work(sources, assignment, store)


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


def _digest_of(file: Path | None) -> bytes | None:
    return _digest(text_of(file.read_bytes())) if file and file.exists() else None


def _distinct(candidates: Sequence[_Candidate]) -> list[_Candidate]:
    """Copies of one text are one answer."""
    first: dict[bytes, _Candidate] = {}
    for candidate in candidates:
        first.setdefault(candidate.digest, candidate)
    return list(first.values())


class _Search:
    """For one exercise, in one student's files."""

    def __init__(
        self, inventory: Inventory, exercise: Exercise, course: Course, store: Path
    ) -> None:
        self.inventory = inventory
        self.exercise = exercise
        self.store = store
        self.starter = _digest_of(exercise.starter)
        self.reference = _digest_of(exercise.solution)
        self.other_exercises = {
            name_key(other.name) for other in course.exercises if other != exercise
        }
        self.unread: list[str] = []  # What might be the work, and could not be read.
        self.rival_unread = False  # One of those bears the exercise's name.

    def run(self, chosen: str | None) -> Work:
        if chosen:
            return self._take_chosen(chosen)
        candidates = [c for c in map(self._consider, self.inventory.items) if c]
        edited = [c for c in candidates if c.digest != self.starter]
        front = [c for c in edited if not c.is_aside]
        answers = _distinct([c for c in front if c.is_likely] or front)
        if len(answers) > 1:
            return Work(doubt=f"More than one file could be meant: {_paths(answers)}.")
        if answers and not self.rival_unread:
            return self._take(answers[0].item)
        if self.unread:
            return Work(doubt=f"{some_of(self.unread, 3)}.")
        starters = [c for c in candidates if c.digest == self.starter]
        starters.sort(key=lambda starter: starter.is_aside)
        return self._without_an_answer(_distinct(edited), starters)

    def _without_an_answer(
        self, aside: list[_Candidate], starters: list[_Candidate]
    ) -> Work:
        """No edited file lies where one is expected."""
        if starters:
            # A whole copy of the course holds our solution, and that is not their work.
            spare = [c for c in aside if c.is_likely and c.digest != self.reference]
            if not spare:
                return self._take(starters[0].item, is_starter=True)
            return Work(
                doubt=f"{starters[0].item.path} is the untouched starter, but the work "
                f"could be in {_paths(spare)}."
            )
        if not aside:
            return Work(origin=some_of([item.path for item in self.inventory.items]))
        only = aside[0]
        is_ours = only.digest == self.reference or names.is_in_a_chapter(
            only.item.folders
        )
        if len(aside) == 1 and not is_ours:
            return self._take(only.item)
        return Work(
            doubt=f"{self.exercise.name}.cu is not where it is expected, but "
            f"{_paths(aside)} could be meant."
        )

    def _consider(self, item: Item) -> _Candidate | None:
        name, function = item.node.name, self.exercise.name
        stem = names.source_stem(name)
        is_aside = names.is_set_aside(item.folders, name)
        is_named = names.is_named(name, function)
        if stem is None:
            if (
                isinstance(item.node, Unopened)
                and not is_aside
                and _may_hold_work(name)
            ):
                self.unread.append(f"{item.path} {item.node.reason}")
            return None
        is_of_the_course = is_aside and names.is_in_a_chapter(item.folders)
        if not is_named and (stem in self.other_exercises or is_of_the_course):
            return None
        is_cuda = names.is_cuda(name)
        is_likely = is_cuda and (is_named or name_key(function) in stem)
        try:
            text = text_of(self.inventory.read(item))
        except Unreadable as error:
            if is_named or (is_cuda and not is_aside):
                self.unread.append(f"{item.path} {error}")
                self.rival_unread |= is_likely and not is_aside
            return None
        if (is_named and is_cuda) or defines(text, function):
            return _Candidate(item, _digest(text), is_likely, is_aside)
        return None

    def _take_chosen(self, chosen: str) -> Work:
        wanted = tidy_name(chosen)
        items = self.inventory.items
        matches = [item for item in items if item.path == wanted]
        matches = matches or [
            item for item in items if item.path.endswith(f"/{wanted}")
        ]
        if len(matches) == 1:
            return self._take(matches[0])
        fits = some_of([item.path for item in matches]) or "no file"
        return Work(doubt=f"The overrides choose {chosen}, which fits {fits}.")

    def _take(self, item: Item, is_starter: bool = False) -> Work:
        try:
            data = self.inventory.read(item)
        except Unreadable as error:
            return Work(doubt=f"{item.path} {error}.")
        folder = self.store / hashlib.sha256(data).hexdigest()[:32]
        file = folder / f"{self.exercise.name}.cu"
        write_atomically(file, data)
        remarks = [f"{some_of(self.unread, 3)}."] if self.unread else []
        if headers := self._own_headers(data):
            remarks.append(
                f"It includes {some_of(headers)}, but only {file.name} is graded."
            )
        return Work(
            file,
            item.path,
            remark=" ".join(remarks),
            is_starter=is_starter,
            has_own_headers=bool(headers),
        )

    def _own_headers(self, data: bytes) -> list[str]:
        included = {PurePosixPath(path).name for path in quoted_includes(text_of(data))}
        handed_in = {item.node.name for item in self.inventory.items}
        ours = {
            "cuda_check.hpp",
            *(f.name for f in self.exercise.starter.parent.glob("*.hpp")),
        }
        return sorted((included & handed_in) - ours)


def _may_hold_work(name: str) -> bool:
    """An archive, or a folder. A link such as compile_commands.json holds none."""
    return "." not in name or ARCHIVE_SUFFIX.search(name) is not None


def _paths(candidates: Sequence[_Candidate]) -> str:
    return some_of([candidate.item.path for candidate in candidates])
