"""Fails unless two results of `leyden eval` have the same keys, and agree to rounding."""

import json
import math
import sys
from pathlib import Path

LIMIT = 2e-5  # mixed precision, with another instruction set


def main(old_path: str, new_path: str) -> None:
    old, new = (json.loads(Path(path).read_text()) for path in (old_path, new_path))
    if missing := old.keys() - new.keys():
        sys.exit(f"{new_path} lacks {', '.join(sorted(missing))}")
    for result in old, new:
        result["energy"] = [result["energy"]]
        result["forces"] = [component for force in result["forces"] for component in force]
    for key in "energy", "forces", "charges":
        error = math.dist(old[key], new[key]) / math.hypot(*old[key])
        print(f"{new_path}: {key} within {error:.1e}")
        if not error <= LIMIT:
            sys.exit(f"that is more than {LIMIT}")


if __name__ == "__main__":
    main(*sys.argv[1:])
