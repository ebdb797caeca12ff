"""The model card's tables: python benchmarks/breakdown.py corpus/dev.spacy [large|es|PIPELINE]

Spans, on gold tokens and sentences with the predicates given.
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from spacy_srl.pipeline.loading import load_pipeline
from spacy_srl.training.reader import create_corpus


def arguments(doc):
    """Return each argument's score, by predicate, role, start and end."""
    return {
        (frame.predicate.i, a.role, a.span.start, a.span.end): a.score
        for frame in doc._.srl_frames
        for a in frame.arguments
    }


def row(name, right, found, gold):
    """Print precision, recall and F1 as a row of a Markdown table."""
    figures = right / max(found, 1), right / gold, 2 * right / (found + gold)
    print(f"| {name} | {gold:,} | " + " | ".join(f"{100 * x:.1f}" for x in figures) + " |")


def main(corpus, model=None):
    """Print the scores by kind, genre, role and threshold, and the calibration."""
    chosen = {"large": {"size": "large"}, "es": {"lang": "es"}}.get(model, {"model": model})
    nlp = load_pipeline(predicates="given", **chosen)
    examples = list(create_corpus(Path(corpus))(nlp))
    counts, scored = defaultdict(lambda: defaultdict(lambda: np.zeros(3, int))), []
    for example, doc in zip(examples, nlp.pipe(example.predicted for example in examples)):
        gold, found = arguments(example.reference), arguments(doc)
        genre = str(example.reference.user_data.get("id")).split("-")[0]
        scored += [(score, key in gold) for key, score in found.items()]
        for key in gold.keys() | found.keys():
            groups = {"kind": doc[key[0]]._.srl_frame.kind, "genre": genre, "role": key[1]}
            for table, name in groups.items():
                counts[table][name] += [key in gold and key in found, key in found, key in gold]
    for table, rows in counts.items():
        print(f"\n| {table} | gold arguments | precision | recall | F1 |\n|---|---|---|---|---|")
        for name, numbers in sorted(rows.items(), key=lambda item: -item[1][2]):
            if numbers[2] >= 50:
                row(name, *numbers)

    score, right = np.array(scored).T
    total = sum(numbers[2] for numbers in counts["kind"].values())
    print("\n| threshold | gold arguments | precision | recall | F1 |\n|---|---|---|---|---|")
    for threshold in 0, 0.5, 0.7, 0.9, 0.95, 0.99:
        row(threshold, right[score >= threshold].sum(), (score >= threshold).sum(), total)
    gaps = np.bincount(np.minimum(score * 10, 9).astype(int), score - right)
    print(f"\nExpected calibration error, 10 bins: {abs(gaps).sum() / len(score):.4f}")
    print(f"Mean score {score.mean():.4f}, precision {right.mean():.4f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
