"""Times the peers. Reads one request a line as JSON, and answers each with milliseconds by peer."""

import json
import sys

import adjacency_peers
import argmax_peers
import circle_peers
import subsets_peers

JOBS = {**argmax_peers.JOBS, **circle_peers.JOBS, **subsets_peers.JOBS, **adjacency_peers.JOBS}

for line in sys.stdin:
    request = json.loads(line)
    times = {}
    for peer in JOBS[request["job"]]:
        try:
            times.update(peer(request["samples"], *request["args"]))
        except (ImportError, FileNotFoundError) as missing:
            print(f"Skipping the peer {peer.__name__}: {missing}", file=sys.stderr)
    print(json.dumps(times), flush=True)
