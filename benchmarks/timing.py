"""Inputs and stopwatches for the benchmark."""

import subprocess
import sys
import time
from random import Random

import spacy

from spacy_srl.corpora.inputs import find_inputs
from spacy_srl.corpora.texts import ReadOptions, read_texts

# A child's peak memory starts from its parent's, so the parent has to be small.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Bench:
    def __init__(self, text, words, corpus, scratch, gpu_id):
        self.corpus, self.scratch, self.gpu_id, self.results = corpus, scratch, gpu_id, []
        self._lines = [t.text for t in read_texts(find_inputs([text]), ReadOptions(lines=True))]
        Random(0).shuffle(self._lines)
        self._tokenizer = spacy.blank("en").tokenizer
        self.inputs = {"small": self.sample(2000), "large": self.sample(words)}

    def sample(self, words):
        """Lines with about so many tokens, and how many exactly."""
        lines, count = [], 0
        for line in self._lines:
            if count >= words:
                break
            lines.append(line)
            count += len(self._tokenizer(line))
        return lines, count

    def report(self, name, words, seconds, megabytes=None):
        self.results.append({"case": name, "tokens": words, "seconds": seconds, "MB": megabytes})
        memory = f"{megabytes:6.0f} MB" if megabytes else ""
        print(f"{name:44}{words:9}{seconds:9.3f} s{words / seconds:11,.0f}/s{memory}", flush=True)

    def time(self, name, words, function, *args):
        start = time.perf_counter()
        result = function(*args)
        self.report(name, words, time.perf_counter() - start)
        return result

    def process(self, name, words, *args):
        """Time a Python process. Code given with -c times itself and prints the seconds."""
        start = time.perf_counter()
        command = [sys.executable, "-c", LAUNCHER, sys.executable, *map(str, args)]
        printed = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split()
        seconds = float(printed[0]) if args[0] == "-c" else time.perf_counter() - start
        self.report(name, words, seconds, int(printed[-1]) / 1024)

    def command(self, name, words, *args):
        self.process(name, words, "-m", "spacy", "srl", *args)
