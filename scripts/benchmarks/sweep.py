"""Comparing variants."""

import json
import os
import subprocess
from time import perf_counter

from benchmarks.common import CLONE, report

TEN_VARIANTS = ("--vary", "squares.back.move=-1,-2,-3,-4,-5", "--vary", "again_on=[],[12]")


def sweep() -> None:
    """Ten variants of the full Rolling Raceway, with an empty cache."""
    flags = ("--rules", "rolling-raceway", "--seed", "benchmark", "--workers", "2")
    command = [CLONE.command, "sweep", *flags, *TEN_VARIANTS, "--format", "json"]
    began = perf_counter()
    env = os.environ | {"RACEWAY_CACHE": "empty-cache"}
    output = subprocess.run(command, capture_output=True, check=True, env=env).stdout
    seconds = perf_counter() - began
    errors = [variant["figures"]["starter"]["error"] for variant in json.loads(output)["variants"]]
    report(f"Sweep of {len(errors)} variants", f"{seconds:.1f} s", "under 60 s", seconds < 60)
    widest = f"±{100 * max(errors):.2f} points"
    report("  the widest interval of the starter's edge", widest, "±1", max(errors) <= 0.01)
