"""What each wrong solution should get, and whether its gradings refute that.

The grader promises to catch wrong code on 99 seeds in 100, and any change to the checks changes
what a seed draws. So one unexpected grading proves little. As in the audit, it is followed by
fresh seeds, which alone decide.
"""

import json
from collections import Counter
from dataclasses import dataclass, field

import tomli

from grader.audit.bench import ALLOWED_MISSES, SIGNIFICANCE
from grader.audit.binomial import too_many
from grader.audit.budget import QUICK

FILE = "expected.toml"
HEADER = "# Model-labelled. ../../README.md explains the fields.\n"
RETRIES = QUICK.retries
RARELY = too_many(RETRIES, ALLOWED_MISSES, SIGNIFICANCE)  # so many refute "1 in 100 at most"
MOSTLY = RETRIES // 2 + 1
USUAL_SHARE = (
    0.75  # a name is required only if it comes far more often than the half that is tested
)


@dataclass
class Expected:
    verdict: str = "failed"  # "passed" is a known gap: it gets by on some seeds, or on all
    mistake: str = ""  # the name that it gets on most seeds
    also: list[str] = field(default_factory=list)  # other names that fit its label
    reason: str = ""  # why it passes

    def misses(self, result):
        """Return what is unexpected in a grading, each with how many retries must repeat it."""
        found, names = {}, mistakes_in(result)
        if result.status == "failed" and self.verdict == "passed":
            found["is caught"] = RETRIES
        elif result.status != self.verdict:
            found[f"has the status {result.status}"] = RARELY
        if not set(names) <= {self.mistake, *self.also}:
            found["gets another name"] = RARELY
        if self.mistake and self.mistake not in names:
            found[f"is not named {self.mistake}"] = MOSTLY
        return found

    def refutation(self, first, regrade):
        """Return how the gradings refute this, or "". `regrade(attempt)` uses a fresh seed."""
        if not self.misses(first):
            return ""
        counts, names = Counter(), set()
        for attempt in range(1, RETRIES + 1):
            result = regrade(attempt)
            names.update(mistakes_in(result))
            for miss, limit in self.misses(result).items():
                counts[miss] += 1
                if counts[miss] == limit:
                    given = ", ".join(sorted(names)) or "none"
                    return f"{miss} on {limit} of {attempt} fresh seeds (names given: {given})"
        return ""

    def revised(self, results):
        """Return the expectation that these gradings support."""
        counts = Counter(name for result in results for name in mistakes_in(result))
        usual = [
            name for name, count in counts.most_common(1) if count > USUAL_SHARE * len(results)
        ]
        also = sorted(counts.keys() - set(usual))
        if sum(result.status == "passed" for result in results) >= RARELY:
            return Expected("passed", "".join(usual), also, self.reason)
        return Expected("failed", "".join(usual), also)


def mistakes_in(result):
    return result.mistakes


def read_expected(folder):
    """Return the expectations of one exercise's folder, by the stem of each solution's file."""
    path = folder / FILE
    table = tomli.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    return {stem: Expected(**fields) for stem, fields in table.items()}


def write_expected(folder, table):
    lines = [HEADER]
    for stem, expected in sorted(table.items()):
        fields = [f"{key} = {json.dumps(value)}" for key, value in vars(expected).items() if value]
        lines.append(f"{json.dumps(stem)} = {{ {', '.join(fields)} }}\n")
    (folder / FILE).write_text("".join(lines), encoding="utf-8", newline="\n")
