"""Checks that ghostrun ranks routes by risk as Tremblay's original tool does.

Usage: risk_correlation.py GHOSTRUN LEVEL ROUTES, where each line of ROUTES has steps, dist and near_miss.
"""

import json
import statistics
import subprocess
import sys
from pathlib import Path

LEAST_CORRELATION = 0.8


def ranks(values: list[float]) -> list[float]:
    """Equal values share the mean of their ranks."""
    places: dict[float, list[int]] = {}
    for place, value in enumerate(sorted(values)):
        places.setdefault(value, []).append(place)
    return [statistics.fmean(places[value]) for value in values]


def main(ghostrun: str, level: str, routes: str) -> int:
    stored = [json.loads(line) for line in Path(routes).read_text().splitlines()]
    measured = json.loads(subprocess.check_output([ghostrun, "risk", level, routes, "--json"]))
    correlations = {
        ours: statistics.correlation(ranks([it["risk"][ours] for it in measured]), ranks([it[theirs] for it in stored]))
        for ours, theirs in [("dist", "dist"), ("nm", "near_miss")]
    }
    for name, correlation in correlations.items():
        print(f"Rank correlation of {name} over {len(stored)} routes: {correlation:.3f}")
    return int(min(correlations.values()) < LEAST_CORRELATION)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
