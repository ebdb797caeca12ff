"""Times every interface. Run it on an idle machine, through `spacy project run benchmark`.

Each line gives a case, its input in tokens, wall seconds, tokens a second and, for a case with a
process of its own, the peak memory. Everything uses one thread unless its name says otherwise.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import cases
import spacy
import srsly
from timing import Bench


def main():
    """Run the groups that the command line names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"Default: all of {', '.join(cases.GROUPS)}")
    parser.add_argument("--corpus", type=Path, default=Path("corpus"))
    parser.add_argument("--text", type=Path, required=True, help="A folder, a paragraph a line")
    parser.add_argument("--words", type=int, default=200_000, help="Size of the large input")
    parser.add_argument("--gpu-id", type=int, default=-1)
    parser.add_argument("--output", type=Path)
    args = parser.parse_args()
    if args.gpu_id >= 0:
        spacy.require_gpu(args.gpu_id)
    with TemporaryDirectory() as scratch:
        bench = Bench(args.text, args.words, args.corpus, Path(scratch), args.gpu_id)
        for group in args.groups or cases.GROUPS:
            cases.GROUPS[group](bench)
    if args.output:
        args.output.parent.mkdir(parents=True, exist_ok=True)
        srsly.write_json(args.output, bench.results)


if __name__ == "__main__":
    main()
