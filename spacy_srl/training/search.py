"""Train a config with every combination of some settings, and keep the best on dev.

    python -m spacy_srl.training.search CONFIG OUTPUT --grid KEY=A,B [--grid ...] [--KEY VALUE ...]

Other options override the config, as in `spacy train`.
"""

import shutil
from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path

import srsly
from spacy.cli._util import parse_config_overrides
from spacy.cli.train import train
from spacy.util import load_config


def search(
    config: Path, output: Path, grid: Mapping[str, Sequence[str]], overrides: Sequence[str] = ()
) -> list[dict]:
    """Train each combination. Write `model-best`, and all settings and scores as `search.json`."""
    run, results = output / "run", list[dict]()
    for values in product(*grid.values()):
        settings = dict(zip(grid, values))
        options = [f"--{key}={value}" for key, value in settings.items()]
        train(config, run, overrides=parse_config_overrides([*overrides, *options]))
        score = _dev_score(run / "model-best")
        if all(score > result["score"] for result in results):
            shutil.rmtree(output / "model-best", ignore_errors=True)
            (run / "model-best").rename(output / "model-best")
        shutil.rmtree(run)
        results.append({"settings": settings, "score": score})
        srsly.write_json(output / "search.json", results)
    return results


def _dev_score(path: Path) -> float:
    """Return a saved pipeline's dev scores, weighted as in its config."""
    weights = load_config(path / "config.cfg")["training"]["score_weights"]
    scores = srsly.read_json(path / "meta.json")["performance"]
    return sum(weight * (scores.get(name) or 0) for name, weight in weights.items() if weight)


def main() -> None:
    """Run the search that the command line asks for, and print its scores."""
    parser = ArgumentParser(description=__doc__.splitlines()[0], allow_abbrev=False)
    parser.add_argument("config", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--grid", action="append", required=True, metavar="KEY=A,B")
    args, overrides = parser.parse_known_args()
    grid = {key: values.split(",") for key, _, values in (x.partition("=") for x in args.grid)}
    if not all(map(all, grid.values())):
        parser.error("--grid takes a key and its values, such as tensor.C=0.1,1.0")
    results = search(args.config, args.output, grid, overrides)
    for result in sorted(results, key=lambda result: -result["score"]):
        print(f"{100 * result['score']:.2f}", *(f"{k}={v}" for k, v in result["settings"].items()))


if __name__ == "__main__":
    main()
