"""Usage: tally.py FOLDER [LABEL]. Adds up the JUnit files under a folder, in one line."""

import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    if case.find("skipped") is not None or case.get("status") in ("notrun", "disabled"):
        return "skipped"
    return "passed"


def tally(folder: Path) -> Counter[str]:
    counts: Counter[str] = Counter()
    for file in folder.rglob("*.xml"):
        programs = {other.stem for other in file.parent.glob("*.xml")}
        for case in ElementTree.parse(file).iter("testcase"):
            # A GoogleTest program is one test to CTest, and lists its cases in a file of its own.
            if outcome(case) == "failed" or case.get("name") not in programs:
                counts[outcome(case)] += 1
    return counts


def main() -> int:
    counts = tally(Path(sys.argv[1]))
    line = f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped"
    print(": ".join([*sys.argv[2:], line]))
    return 0 if counts["passed"] and not counts["failed"] else 1


if __name__ == "__main__":
    sys.exit(main())
