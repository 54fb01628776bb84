"""class.py HUB_URL TOKEN STUDENTS: each student logs in and runs the tour, all at once.

Prints JSON: the failures, the kernels' transports, and the mean memory (PSS) in MB.
"""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hub import call, execute, log_in, open_kernel

students = int(sys.argv[3])


def run_tour(name):
    tour = call(f"/user/{name}/api/contents/evalnb-notebooks/00-tour.ipynb")["content"]
    channels = open_kernel(name)
    failures, figures = [], 0
    for cell in tour["cells"]:
        if cell["cell_type"] != "code":
            continue
        for message in execute(channels, cell["source"]):
            content = message["content"]
            if message["msg_type"] == "error":
                failures.append(f"{name}: {content['evalue']}")
            figures += "image/svg+xml" in content.get("data", {})
    channels.close()
    return failures + ([] if figures == 4 else [f"{name}: {figures} figures"])


def descendants(pid):
    children = [int(c) for file in Path(f"/proc/{pid}/task").glob("*/children") for c in file.read_text().split()]
    return children + [d for child in children for d in descendants(child)]


def megabytes(pid):
    lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith("Pss:")) * 1024 / 1e6


def transport(kernel):
    connection_file = Path(f"/proc/{kernel}/cmdline").read_text().split("\0")[2]
    return json.loads(Path(connection_file).read_text())["transport"]


names = [f"student{n}" for n in range(students)]
with ThreadPoolExecutor(4) as pool:
    servers = list(pool.map(log_in, names))
start = time.monotonic()
with ThreadPoolExecutor(students) as pool:
    failures = [failure for found in pool.map(run_tour, names) for failure in found]
json.dump(
    {
        "Failures": failures,
        "Seconds": time.monotonic() - start,
        "Transports": sorted({transport(descendants(server)[0]) for server in servers}),
        "KernelMB": sum(megabytes(pid) for server in servers for pid in descendants(server)) / students,
        "ServerMB": sum(map(megabytes, servers)) / students,
    },
    sys.stdout,
)
