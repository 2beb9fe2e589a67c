"""Leads: where a report tells the student to look."""

import json

from grader.results import ExerciseResult, Place

WITH_HELPERS = {
    "returns.py": """\
        from steps import step_size

        UNUSED = 3

        def incremental_mean(mean, value, count):
            return mean + step_size(count) * (value - mean)
        """,
    "steps.py": """\
        OFFSET = 1

        def step_size(count):
            return 1 / (count + OFFSET)
        """,
}


def test_a_result_holds_the_helpers_that_the_function_uses(grade):
    result = grade("incremental_mean", WITH_HELPERS)
    assert [(each.file, each.line) for each in result.helpers] == [("steps.py", 1), ("steps.py", 3)]
    assert result.text_at(Place("steps.py", 4)) == "    return 1 / (count + OFFSET)"
    assert result.text_at(Place("returns.py", 3)) == ""


def test_places_and_helpers_survive_json_and_older_results_load_without_them(grade):
    result = grade("incremental_mean", WITH_HELPERS)
    result.look_at = [Place("steps.py", 4)]
    record = json.loads(json.dumps(result.to_json()))
    assert record["look_at"] == [{"file": "steps.py", "line": 4}]
    assert ExerciseResult.from_json(record) == result
    del record["look_at"], record["helpers"]
    assert ExerciseResult.from_json(record).look_at == []
