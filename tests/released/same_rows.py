"""Usage: same_rows.py OLD.csv NEW.csv

Fails unless the new table has the old one's rows and columns, with the same values but for round-off. It may have
further columns. The bits are not compared, because libm differs between machines.
"""

import csv
import math
import sys
from pathlib import Path

TOLERANCE = 1e-9


def agree(old: str, new: str) -> bool:
    try:
        return old == new or math.isclose(float(old), float(new), rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    except ValueError:
        return False


def main(old_path: str, new_path: str) -> None:
    old, new = (list(csv.DictReader(Path(path).read_text().splitlines())) for path in (old_path, new_path))
    if not old or len(old) != len(new):
        sys.exit(f"{old_path}: {len(old)} rows have become {len(new)}")
    for number, (before, after) in enumerate(zip(old, new), start=1):
        for column, value in before.items():
            if column not in after or not agree(value, after[column]):
                sys.exit(f"{old_path}: in row {number}, {column} was {value}, and is now {after.get(column)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
