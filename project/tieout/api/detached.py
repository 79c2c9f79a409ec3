"""The process of a detached run. It gets the run's id as an argument, and its settings on stdin."""

import pickle
import sys

from tieout.api.starting import start_here
from tieout.store import open_store
from tieout.workflows.runner import Bench

if __name__ == "__main__":
    settings = pickle.load(sys.stdin.buffer)
    bench = Bench.at(settings, open_store(settings))
    (run,) = bench.journal.history(sys.argv[1])
    start_here(bench, run, settings.home).wait()
