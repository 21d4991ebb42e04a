"""Times psignifit on a list of data sets.

Reads JSON on standard input: [{"data": [[level, yes, total], ...], "options": {...}}, ...], where the options are
psignifit's own keyword arguments. Prints one entry for each: wall and CPU milliseconds of the fit alone, with the
posterior means and 95% intervals of threshold and width.
"""

import json
import sys
import time
import warnings

import numpy
import psignifit


def timed_fit(data, options=None):
    rows = numpy.array(data, dtype=float)
    wall, cpu = time.perf_counter(), time.process_time()
    result = psignifit.psignifit(rows, **(options or {}))
    times = {"ms": 1000 * (time.perf_counter() - wall), "cpuMs": 1000 * (time.process_time() - cpu)}
    estimates = {
        name: {
            "mean": float(result.parameter_estimate_mean[name]),
            "ci95": [float(end) for end in result.confidence_intervals[name]["0.95"]],
        }
        for name in ("threshold", "width")
    }
    return {**times, **estimates}


warnings.simplefilter("ignore")
print(json.dumps([timed_fit(entry["data"], entry.get("options")) for entry in json.load(sys.stdin)]))
