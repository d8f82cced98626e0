#!/usr/bin/env python3
"""Grades the whole course on the card at hand, under confinement.

    WARPBOOK_CLI=build/launcher/bin/warpbook tests/classroom/card_course.py OUT

One student hands in every reference solution, and must pass them all. Another hands in every
starter, and must score zero. So no exercise needs what the sandbox hides. If it is stopped, the
same command goes on from there.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools"))

from classroom.course import load_course

EXPECTED = {
    "reference": lambda record: record["status"] == "passed",
    "starter": lambda record: (record["status"], record["score"]) == ("failed", 0),
}


def hand_in(exercises, folder):
    for student in EXPECTED:
        (folder / student).mkdir(parents=True, exist_ok=True)
    for exercise in exercises:
        shutil.copy(exercise.solution, folder / "reference")
        shutil.copy(exercise.starter, folder / "starter")


def grade(exercises, folder):
    command = [os.environ["WARPBOOK_CLI"], "grade", folder / "class", "--backend=gpu"]
    command += ["--exercises", ",".join(exercise.name for exercise in exercises)]
    subprocess.run([*command, "--out", folder / "marks"], check=True)
    return json.loads((folder / "marks/grades.json").read_text())["students"]


def is_as_expected(student):
    records = student["exercises"]
    wrong = [record for record in records if not EXPECTED[student["id"]](record)]
    places = {f"{record['card']}, {record['confinement']}" for record in records}
    right = len(records) - len(wrong)
    print(f"{student['id']}: {right} of {len(records)} as expected on", *places)
    for record in wrong:
        why = record["error"] or record["findings"] or record["notes"]
        print(f"  {record['name']}: {record['status']}, {record['score']}: {why}")
    return not wrong


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("out", type=Path)
    folder = parser.parse_args().out.resolve()
    exercises = load_course().exercises
    hand_in(exercises, folder / "class")
    outcomes = [is_as_expected(student) for student in grade(exercises, folder)]
    return 0 if outcomes == [True] * len(EXPECTED) else 1


if __name__ == "__main__":
    sys.exit(main())
