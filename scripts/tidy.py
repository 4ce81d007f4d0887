#!/usr/bin/env python3
"""tidy.py BUILD [PATTERN...] runs clang-tidy in parallel on the translation units whose paths match, or on all."""

import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

Unit = dict[str, str]


def is_unity(unit: Unit) -> bool:
    return Path(unit["file"]).parent.name == "Unity"


def opened_to_analysis(unit: Unit) -> Unit:
    """Clang's analyser follows paths in included sources only if the includer has "UnifiedSource" in its name."""
    source = Path(unit["file"])
    copy = shutil.copyfile(source, source.with_name(f"UnifiedSource_{source.name}"))
    return unit | {"file": str(copy), "command": unit["command"].replace(str(source), str(copy))}


def for_clang(unit: Unit) -> Unit:
    """Without g++'s own flag, or its precompiled header. That also shows any #include that a source lacks."""
    unknown = r"-mstringop-strategy=\S+|(-Xclang )?-include(-pch)? (-Xclang )?\S+/cmake_pch\S+"
    return unit | {"command": re.sub(unknown, "", unit["command"])}


def tidy(unit: Unit, database: Path) -> bool:
    # Version 22 is the first that skips system headers, on which older ones spend most of their time.
    command = ["clang-tidy-22", "--quiet", f"-p={database}", f"--config-file={ROOT / '.clang-tidy'}", unit["file"]]
    command.append("--extra-arg=-Wno-unknown-warning-option")  # The flags are g++'s.
    # libstdc++ 12's stable_sort calls what it has itself deprecated. g++ reports our own such calls.
    command.append("--extra-arg=-Wno-deprecated-declarations")
    # At its usual depth the analyser takes longer than all the other checks together.
    command += [f"--extra-arg={word}" for word in ("-Xclang", "-analyzer-config", "-Xclang", "max-nodes=5000")]
    command.append("--extra-arg=-Wno-unused-command-line-argument")
    if is_unity(unit):
        command.append("--checks=-bugprone-suspicious-include")
    done = subprocess.run(command, capture_output=True, text=True)
    print(done.stdout + (done.stderr if done.returncode else ""), end="", flush=True)
    return done.returncode == 0


def main(build: Path, patterns: list[str]) -> int:
    # A kernel is listed once for each instruction set, and the newest stays.
    by_file: dict[str, Unit] = {u["file"]: u for u in json.loads((build / "compile_commands.json").read_text())}
    units = [unit for file, unit in by_file.items() if re.search("|".join(patterns), file)]
    units = [unit for unit in units if "site-packages" not in Path(unit["file"]).parts]  # nanobind's own sources.
    units = [for_clang(unit) for unit in units if not re.search(r"_pch\.(cpp|hxx)", unit["file"])]
    if not units:
        sys.exit(f"no translation unit matches {' '.join(patterns)}")
    # Tests get every check but the path analysis, which spends seconds on each GoogleTest case.
    units = [
        opened_to_analysis(unit) if is_unity(unit) and Path(unit["file"]).is_relative_to(build / "src") else unit
        for unit in units
    ]
    units.sort(key=is_unity, reverse=True)  # The slowest go first.

    database = build / "lint"
    database.mkdir(exist_ok=True)
    (database / "compile_commands.json").write_text(json.dumps(units))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(lambda unit: tidy(unit, database), units))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).absolute(), sys.argv[2:]))
