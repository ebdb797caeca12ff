"""Inputs and stopwatches for the benchmark."""

import subprocess
import sys
import time
from collections import deque
from random import Random

import spacy

from spacy_srl.corpora.inputs import find_inputs
from spacy_srl.corpora.texts import ReadOptions, read_texts

# Runs a command and prints its peak memory in bytes. A child's peak starts from its parent's, so
# the parent has to be small.
LAUNCHER = """
import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:])
if hasattr(os, "wait4"):
    _, failed, usage = os.wait4(child.pid, 0)
    print(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
else:  # Windows, where memory is not measured
    failed = child.wait()
    print(0)
sys.exit(bool(failed))
"""


def exhaust(items):
    """Run through an iterator, keeping nothing."""
    deque(items, maxlen=0)


def run_python(*args):
    """Run Python. Return the lines that it prints, and its peak memory in MB or None."""
    command = [sys.executable, "-c", LAUNCHER, sys.executable, *map(str, args)]
    *printed, peak = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    return printed, int(peak) / 2**20 or None


class Bench:
    """Holds the inputs, times the cases and collects their results."""

    def __init__(self, text, words, corpus, scratch, gpu_id):
        self.corpus, self.scratch, self.gpu_id, self.results = corpus, scratch, gpu_id, []
        self._lines = [t.text for t in read_texts(find_inputs([text]), ReadOptions(lines=True))]
        Random(0).shuffle(self._lines)
        self._tokenizer = spacy.blank("en").tokenizer
        self.inputs = {"small": self.sample(2000), "large": self.sample(words)}

    def sample(self, words):
        """Return lines with about so many tokens, and how many exactly."""
        lines, count = [], 0
        for line in self._lines:
            if count >= words:
                break
            lines.append(line)
            count += len(self._tokenizer(line))
        return lines, count

    def report(self, name, words, seconds, megabytes=None):
        """Record and print a result."""
        self.results.append({"case": name, "tokens": words, "seconds": seconds, "MB": megabytes})
        memory = f"{megabytes:6.0f} MB" if megabytes else ""
        print(f"{name:44}{words:9}{seconds:9.3f} s{words / seconds:11,.0f}/s{memory}", flush=True)

    def time(self, name, words, function, *args):
        """Time a call in this process, and return its result."""
        start = time.perf_counter()
        result = function(*args)
        self.report(name, words, time.perf_counter() - start)
        return result

    def process(self, name, words, *args):
        """Time a Python process. Code given with -c times itself and prints the seconds."""
        start = time.perf_counter()
        printed, megabytes = run_python(*args)
        seconds = float(printed[0]) if args[0] == "-c" else time.perf_counter() - start
        self.report(name, words, seconds, megabytes)

    def command(self, name, words, *args):
        """Time a `spacy srl` command."""
        self.process(name, words, "-m", "spacy", "srl", *args)
