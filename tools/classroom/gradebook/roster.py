"""Who is in a gradebook file, and which column takes the marks."""

import re
from dataclasses import dataclass
from pathlib import Path

from classroom.gradebook.sheet import Row, Sheet, readings_of
from classroom.student import name_key
from classroom.support import UsageError, some_of

_HEADER_WITHIN_ROWS = 30
_ID_TITLES = {
    *("id", "sid", "studentid", "userid", "idnumber", "studentnumber", "identifier"),
    *("sisuserid", "sisloginid", "integrationid", "login", "username", "netid"),
    *("email", "emailaddress"),
}
_NAME_TITLES = ("student", "fullname", "name", "studentname")
_GRADE_TITLES = ("grade", "totalscore", "score", "mark", "points")
_PARTICIPANT = re.compile(r"(\D+)(\d+)")  # Moodle's identifier, in any language.
_ADDRESS = re.compile(r"[^\s@]+@\S+")
_CANVAS_NUMBER = re.compile(r"[(（]\d+[)）]$")  # It follows an assignment's title.
_NUMBER = re.compile(r"\d{1,9}([.,]\d+)?([eE]\+?\d{1,2})?")


@dataclass(eq=False)
class Person:
    row: Row
    name: str
    platform_id: str  # Canvas's or Moodle's own number.
    ids: list[str]
    group: str
    status: str
    handed_in: str

    @property
    def label(self) -> str:
        known_as = next(filter(None, [self.platform_id, *self.ids]), "")
        return (
            f"{self.name} ({known_as})"
            if self.name and known_as
            else self.name or known_as
        )


@dataclass
class Roster:
    sheet: Sheet
    header: Row
    platform: str  # Canvas, Moodle, Gradescope, or nothing for any other list.
    people: list[Person]
    grade_column: int | None  # None if a column has to be added.
    out_of: float | None
    is_column_guessed: bool  # It was taken as the only assignment, whatever its title.


def read_roster(
    path: Path, titles: list[str], column: str | None, encoding: str | None = None
) -> Roster:
    """The marks go in `column`, or else in the one that has one of these titles."""
    for sheet in readings_of(path, encoding):
        for index, row in enumerate(sheet.rows[:_HEADER_WITHIN_ROWS]):
            table = _Table(sheet, row, sheet.rows[index + 1 :])
            if table.starts_here():
                return table.roster(titles, column)
    raise UsageError(
        f"{path} has no header that names its students. It should be the gradebook or "
        "worksheet from Canvas, Moodle or Gradescope, or have a column ID, Email or Name."
    )


def read_number(text: str) -> float | None:
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def title_words(title: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+|\d+", _CANVAS_NUMBER.sub("", title).casefold()))


def _title_key(title: str) -> str:
    return name_key(_CANVAS_NUMBER.sub("", title))


class _Table:
    def __init__(self, sheet: Sheet, header: Row, below: list[Row]) -> None:
        self.sheet = sheet
        self.header = header
        self.titles = header.texts()
        self.keys = [name_key(title) for title in self.titles]
        self.below = below

    def find(self, *keys: str) -> int | None:
        return next((self.keys.index(key) for key in keys if key in self.keys), None)

    def starts_here(self) -> bool:
        is_known = self.find(*_ID_TITLES, *_NAME_TITLES, "lastname") is not None
        return is_known or self._is_translated_worksheet()

    def _is_translated_worksheet(self) -> bool:
        """Moodle's first column is one word, and a number, beside every name."""
        if len(self.keys) < 6 or self.find(*_NAME_TITLES, "lastname") is not None:
            return False
        cells = (row.text(0) for row in self.below if row.text(1))
        words = {found and found[1] for found in map(_PARTICIPANT.fullmatch, cells)}
        return len(words) == 1 and None not in words

    def _platform(self) -> str:
        has_assignments = any(map(_CANVAS_NUMBER.search, self.titles))
        if "id" in self.keys and ("student" in self.keys or has_assignments):
            return "Canvas"
        if "identifier" in self.keys or self._is_translated_worksheet():
            return "Moodle"
        return "Gradescope" if "sid" in self.keys else ""

    def roster(self, titles: list[str], wanted: str | None) -> Roster:
        platform = self._platform()
        rows = [row for row in self.below if row.texts() != self.titles]
        people = [person for row in rows if (person := self._person(row, platform))]
        if platform == "Moodle" and any(person.platform_id for person in people):
            # What is typed below the students, such as a total, lands in their first column.
            people = [person for person in people if person.platform_id or person.name]
        if not people:
            raise UsageError(f"{self.sheet.path} lists no students.")
        for person in people:
            if any(person.row.texts()[len(self.titles) :]):
                raise UsageError(
                    f"{self.sheet.path}, line {person.row.line}, has more cells than the "
                    f"header. A name with '{self.sheet.delimiter}' in it needs quotes."
                )
        column = self._grade_column(platform, people, titles, wanted)
        out_of = None if column is None else self._out_of(column, platform, people)
        is_guessed = not wanted and column in self._assignments()
        is_guessed &= not self._titled(titles)
        return Roster(
            self.sheet, self.header, platform, people, column, out_of, is_guessed
        )

    def _person(self, row: Row, platform: str) -> Person | None:
        def cell(*keys: str) -> str:
            return row.text(self.find(*keys))

        texts = row.texts()
        name = (
            cell(*_NAME_TITLES) or f"{cell('firstname')} {cell('lastname', 'surname')}"
        )
        own, platform_id = None, ""
        if platform == "Canvas":
            own = self.find("id")
            platform_id = row.text(own)
            name = name.strip() or (row.text(0) if own == 1 else "")
        elif platform == "Moodle":
            participant = _PARTICIPANT.fullmatch(row.text(self.find("identifier") or 0))
            platform_id = participant[2] if participant else ""
            name = name if "identifier" in self.keys else row.text(1)
        ids = [
            text
            for column, (key, text) in enumerate(zip(self.keys, texts, strict=False))
            if text
            and column != own
            and (key in _ID_TITLES or _ADDRESS.fullmatch(text))
        ]
        # Canvas has rows of its own, such as Points Possible, and they have no id.
        if not (platform_id or ids or (name.strip() and not platform)):
            return None
        return Person(
            row,
            name.strip(),
            platform_id,
            ids,
            group=cell("group"),
            status=cell("status"),
            handed_in=cell("lastmodifiedsubmission", "submissiontime"),
        )

    def _grade_column(
        self, platform: str, people: list[Person], titles: list[str], wanted: str | None
    ) -> int | None:
        everything = list(range(len(self.titles)))
        if wanted:
            exact = [column for column in everything if self.titles[column] == wanted]
            return self._only(exact or self._titled([wanted]), everything)
        if platform == "Moodle" and "grade" not in self.keys:
            return self._only(self._before_the_maximum(people), everything)
        if (column := self.find(*_GRADE_TITLES)) is not None:
            return column
        fitting = self._titled(titles) or self._assignments()
        return self._only(fitting, fitting) if fitting else None

    def _assignments(self) -> list[int]:
        return [
            column
            for column, title in enumerate(self.titles)
            if _CANVAS_NUMBER.search(title)
            or f"{self.keys[column]}maxpoints" in self.keys[column + 1 :]
        ]

    def _titled(self, titles: list[str]) -> list[int]:
        keys = {_title_key(title) for title in titles}
        return [i for i, title in enumerate(self.titles) if _title_key(title) in keys]

    def _only(self, columns: list[int], choices: list[int]) -> int:
        if len(columns) != 1:
            listed = some_of([f"'{self.titles[column]}'" for column in choices], 20)
            raise UsageError(
                f"cannot tell which column of {self.sheet.path} takes the marks. "
                f"Give --column one of {listed}."
            )
        return columns[0]

    def _before_the_maximum(self, people: list[Person]) -> list[int]:
        """In any language, a worksheet's grade is followed by the same maximum for all."""
        for column in reversed(range(2, len(self.titles))):
            values = {read_number(person.row.text(column)) for person in people}
            if len(values) == 1 and None not in values:
                return [column - 1]
        return []

    def _out_of(self, column: int, platform: str, people: list[Person]) -> float | None:
        """The highest mark that the column takes, if the file says."""
        rows = [person.row for person in people]
        source = self.find(f"{self.keys[column]}maxpoints", "maxpoints", "maximumgrade")
        if platform == "Canvas":
            # Points Possible, in any language, is the first row with numbers and no id.
            source = column
            rows = [
                row
                for row in self.below
                if not row.text(self.find("id")) and row.text(column)[:1].isdigit()
            ]
        elif platform == "Moodle" and source is None and "grade" not in self.keys:
            source = column + 1
        row = next((row for row in rows if row.text(source)), None)
        if row is None:
            return None
        text = row.text(source)
        # 1,000 is a thousand in one country, and one in another.
        if read_number(text) is None or re.fullmatch(r"\d+,\d{3}", text):
            raise UsageError(
                f"{self.sheet.path}, line {row.line}: the highest mark is '{text}'. "
                "Write it as a plain number, such as 100."
            )
        return read_number(text) or None
