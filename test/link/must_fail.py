"""Usage: must_fail.py PATTERN COMMAND... Passes if the command fails and its output matches."""

import re
import subprocess
import sys


def main() -> int:
    pattern, *command = sys.argv[1:]
    result = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    )
    match = re.search(f"^.*(?:{pattern}).*$", result.stdout, re.MULTILINE)
    if result.returncode != 0 and match:
        print(f"failed as it should: {match[0]}")
        return 0
    print(result.stdout)
    print(f"error: expected a failure that matches {pattern!r}; the status is {result.returncode}")
    return 1


if __name__ == "__main__":
    sys.exit(main())
