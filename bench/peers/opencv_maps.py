"""Times and scores OpenCV's StereoSGBM and DIS flow on one thread. Reads its jobs as JSON, and prints a result for each."""

import json
import sys
import time

import cv2
import numpy as np

cv2.setNumThreads(1)


def best_time(work, repeats):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        output = work()
        times.append(1000 * (time.perf_counter() - start))
    return min(times), output


def read_grey(path):
    return cv2.cvtColor(cv2.imread(path), cv2.COLOR_BGR2GRAY)


def fill_gaps(disparity):
    """Each pixel without output takes the smaller of the nearest values to its left and right."""

    def carry(values):
        sources = np.maximum.accumulate(np.where(values >= 0, np.arange(values.shape[1]), 0), axis=1)
        carried = np.take_along_axis(values, sources, axis=1)
        return np.where(carried >= 0, carried, np.inf)

    return np.minimum(carry(disparity), carry(disparity[:, ::-1])[:, ::-1])


def stereo(job):
    count = job["disparities"]
    # Padding gives the leftmost columns an output too, which favours OpenCV's score.
    pair = [cv2.copyMakeBorder(read_grey(path), 0, 0, count, 0, cv2.BORDER_REPLICATE) for path in job["images"]]
    matcher = cv2.StereoSGBM_create(
        0, count, 3, P1=72, P2=288, disp12MaxDiff=1, preFilterCap=63, uniquenessRatio=10, speckleWindowSize=100, speckleRange=2
    )
    ms, output = best_time(lambda: matcher.compute(*pair), job["repeats"])
    return ms, [fill_gaps(output[:, count:] / 16)]


def flow(job):
    pair = [read_grey(path) for path in job["images"]]
    matcher = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    ms, output = best_time(lambda: matcher.calc(*pair, None), job["repeats"])
    return ms, [output[..., 0], output[..., 1]]


def run(job):
    ms, planes = stereo(job) if "disparities" in job else flow(job)
    truth = [cv2.imread(path, cv2.IMREAD_UNCHANGED) for path in job["truth"]]
    scored = np.isfinite(truth).all(axis=0)
    if "mask" in job:
        scored &= read_grey(job["mask"]) == 255
    errors = np.sqrt(sum((plane[scored] - true[scored]) ** 2 for plane, true in zip(planes, truth)))
    return {"ms": ms, "bad1": 100 * float(np.mean(errors > 1)), "meanError": float(np.mean(errors[np.isfinite(errors)]))}


print(json.dumps([run(job) for job in json.load(sys.stdin)]))
