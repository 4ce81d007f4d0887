"""What CMake wrote down about the build, in lines of the form KIND;NAME;VALUE;VALUE..."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CONFIG = os.environ.get("GLIMT_CONFIG", "Release")
FILE = Path(os.environ.get("GLIMT_FACTS", ROOT / f"build/tests/structure/facts-{CONFIG}.txt"))


def facts(kind):
    rows = [line.split(";") for line in FILE.read_text().splitlines()]
    found = {row[1]: [value for value in row[2:] if value] for row in rows if row[0] == kind}
    assert found, f"{FILE} has no {kind}"
    return found
