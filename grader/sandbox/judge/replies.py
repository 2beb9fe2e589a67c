"""Validates what a child sends. Any of it may have been written by the student."""

from __future__ import annotations

import json
import math
import re
import sys
from typing import Any, get_args

from ..calls import NAMED_MISUSES, RESET, Fault, FaultKind, Log, Outcome
from ..program import LoadReport

MAX_DEPTH = 24
MAX_TEXT = 10_000
MAX_NAME = 100  # of a function or a type
MAX_TEXTS = 200
MAX_REWIND_POINTS = 2

_OUTCOME_FIELDS = vars(Outcome()).keys()
_FAULT_FIELDS = vars(Fault("exception", "")).keys()
_REPORT_FIELDS = vars(LoadReport()).keys()
_FRAME = re.compile(r'^  File "(.*)", line (\d{1,9}) in (.*)$', re.MULTILINE)


class MalformedError(Exception):
    """A child sent something that the protocol does not allow."""


def message(line: bytes) -> tuple[str, Any]:
    """Return the kind and the body of one line from a child."""
    try:
        parsed = json.loads(line.decode("ascii"))
    except (ValueError, RecursionError):
        raise MalformedError from None
    kind, body = pair(parsed)
    return text(kind), body


def pair(value: Any) -> list[Any]:
    """Return the value, which must be a list of two."""
    _require(type(value) is list and len(value) == 2)
    return value


def text(value: Any) -> str:
    """Return the value, which must be a string, cut to `MAX_TEXT`."""
    _require(type(value) is str)
    return value[:MAX_TEXT].encode("utf-8", "replace").decode("utf-8")  # no lone surrogates


def texts(value: Any) -> list[str]:
    """Return the value, which must be a list of strings, cut to `MAX_TEXTS`."""
    _require(type(value) is list)
    return [text(item) for item in value[:MAX_TEXTS]]


def integer(value: Any) -> int:
    """Return the value, which must be a whole number that is not negative."""
    return _integers([value], 0, 2**63)[0]


def outcome(body: Any, n_arguments: int) -> Outcome:
    """Return the outcome of a call that had so many arguments."""
    _require(type(body) is dict and body.keys() == _OUTCOME_FIELDS)
    _require(type(body["same_seed"]) is bool)
    return Outcome(
        _plain(body["value"], 0),
        _log(body["log"]),
        body["same_seed"],
        _integers(body["modified"], 0, n_arguments),
        None if body["fault"] is None else _fault(body["fault"]),
    )


def announcement(body: Any, n_statements: int) -> tuple[int, float]:
    """Return the number of the statement that is starting, and the CPU time that it asks for."""
    statement, seconds = pair(body)
    _require(type(seconds) is float and 0 <= seconds < math.inf)
    return _integers([statement], 0, n_statements)[0], seconds


def load_report(body: Any, n_statements: int) -> LoadReport:
    """Return the report on the loading of a program of so many statements."""
    _require(type(body) is dict and body.keys() == _REPORT_FIELDS)
    _require(type(body["is_defined"]) is bool)
    return LoadReport(
        texts(body["notes"]),
        texts(body["global_envs"]),
        _integers(body["cut_short"], 0, n_statements),
        _integers(body["postponed"], 0, n_statements),
        _integers(body["rewind_points"], 0, n_statements)[:MAX_REWIND_POINTS],
        texts(body["exercises"]),
        body["is_defined"],
    )


def dumped_frames(dump: bytes, files: list[str]) -> list[tuple[str, int, str]]:
    """Return the student's frames in a dump of faulthandler's, outermost first."""
    escaped = {file.encode("ascii", "backslashreplace").decode(): file for file in files}
    found = _FRAME.findall(dump.decode("ascii", "replace").replace("\r", ""))
    return [
        (escaped[file], int(n), name[:MAX_NAME]) for file, n, name in found[::-1] if file in escaped
    ]


def _require(condition: bool) -> None:
    if not condition:
        raise MalformedError


def _integers(value: Any, low: int, high: int) -> list[int]:
    _require(type(value) is list)
    if value:
        _require(set(map(type, value)) == {int})
        distinct = set(value)
        _require(low <= min(distinct) and max(distinct) < high)
    return value


def _log(value: Any) -> Log:
    _require(type(value) is list)
    if list not in set(map(type, value)):
        return _integers(value, RESET, 2**31)
    for entry in value:
        if type(entry) is list:
            _require(all(type(number) is float and math.isfinite(number) for number in entry))
        else:
            _integers([entry], RESET, 0)
    return value


def _fault(body: Any) -> Fault:
    _require(type(body) is dict and body.keys() == _FAULT_FIELDS)
    _require(body["kind"] in get_args(FaultKind))
    _require(type(body["places"]) is list)
    places = [(text(file), integer(line)) for file, line in map(pair, body["places"][:MAX_TEXTS])]
    fields: dict[str, Any] = {
        key: text(body[key]) for key in ("message", "code", "error_type", "error_text")
    }
    for key in ("function", "mistake", "missing_module", "missing_name"):
        fields[key] = None if body[key] is None else text(body[key])
    if fields["mistake"] not in NAMED_MISUSES:
        fields["mistake"] = None
    return Fault(body["kind"], places=places, **fields)


def _plain(value: Any, depth: int) -> Any:
    if value is None or type(value) is float:
        return value
    if type(value) is int:  # one too large for a float would raise wherever it is compared
        if abs(value) > sys.float_info.max:
            return math.inf if value > 0 else -math.inf
        return value if abs(value) < 2**63 else float(value)
    _require(depth < MAX_DEPTH)
    if type(value) is list:
        if set(map(type, value)) <= {float}:
            return value
        return [_plain(item, depth + 1) for item in value]
    _require(type(value) is dict and len(value) == 1)
    if "other" in value:
        return {"other": text(value["other"])[:MAX_NAME]}
    if "text" in value:
        return {"text": text(value["text"])}
    _require(type(value.get("items")) is list)
    items = map(pair, value["items"])
    return {"items": [[_key(key, depth + 1), _plain(item, depth + 1)] for key, item in items]}


def _key(value: Any, depth: int) -> Any:
    if type(value) is list:
        _require(depth < MAX_DEPTH)
        return tuple([_key(each, depth + 1) for each in value])
    _require(type(value) is not dict)
    return text(value) if type(value) is str else value
