"""Times BCI Toolbox's two objective functions (model averaging) and, on request, one start of its Powell search.

Reads {"file", "kind", "values", "bounds", "fit"} on stdin. Values are in the toolbox's order: pCommon, sigma1, sigma2,
priorSd, priorMean. Prints milliseconds of CPU time as JSON.
"""
import contextlib
import io
import json
import os
import sys
import time
import warnings

import numpy as np
from scipy.optimize import minimize

SIMULATIONS = 10_000
REPEATS = 5

os.environ["MPLBACKEND"] = "Agg"
warnings.simplefilter("ignore")
from bcitoolbox.BCIboxGUI import simulateLC_GUI, simulateVV_GUI  # noqa: E402

job = json.load(sys.stdin)
data = np.genfromtxt(job["file"], delimiter=",")


def objective(values):
    with contextlib.redirect_stdout(io.StringIO()):
        if job["kind"] == "counts":
            return simulateVV_GUI(values, SIMULATIONS, data, 0, strategy="ave", fitType="mll")[0]
        return simulateLC_GUI(values, SIMULATIONS, data, strategy="ave", fittype="fre")[0]


def timed(work):
    start = time.process_time()
    result = work()
    return 1000 * (time.process_time() - start), result


output = {"evaluation": min(timed(lambda: objective(job["values"]))[0] for _ in range(REPEATS))}
if job["fit"]:
    low, high = np.transpose(job["bounds"])
    start = np.random.default_rng(1).uniform(low, high)
    ms, found = timed(lambda: minimize(objective, start, method="Powell", bounds=job["bounds"]))
    output.update(fit=ms, evaluations=int(found.nfev))
print(json.dumps(output))
