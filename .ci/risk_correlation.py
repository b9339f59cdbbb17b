"""Checks that ghostrun ranks routes by risk as Tremblay's original tool does.

Usage: risk_correlation.py GHOSTRUN LEVEL ROUTES, where each line of ROUTES is a JSON object with a route's `steps` and
the original tool's `dist` and `near_miss`. The measure is Spearman's rank correlation.
"""

import json
import statistics
import subprocess
import sys
from pathlib import Path

MIN_CORRELATION = 0.8


def ranks(values: list[float]) -> list[float]:
    """Returns the rank of each value, from 0. Equal values share the mean of their ranks."""
    positions: dict[float, list[int]] = {}
    for position, value in enumerate(sorted(values)):
        positions.setdefault(value, []).append(position)
    return [statistics.fmean(positions[value]) for value in values]


def main(ghostrun: str, level: str, routes: str) -> int:
    stored = [json.loads(line) for line in Path(routes).read_text().splitlines()]
    measured = json.loads(subprocess.check_output([ghostrun, "risk", level, routes, "--json"]))
    correlations = {}
    for our_key, their_key in [("dist", "dist"), ("nm", "near_miss")]:
        our_ranks = ranks([route["risk"][our_key] for route in measured])
        their_ranks = ranks([route[their_key] for route in stored])
        correlations[our_key] = statistics.correlation(our_ranks, their_ranks)
    for name, correlation in correlations.items():
        print(f"Rank correlation of {name} over {len(stored)} routes: {correlation:.3f}")
    return int(min(correlations.values()) < MIN_CORRELATION)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
