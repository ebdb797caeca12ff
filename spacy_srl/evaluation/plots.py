"""The analyses as pictures. Importing this needs the `plot` extra."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy
from matplotlib.figure import Figure
from sklearn.manifold import TSNE

# Figures by system, then row, then name.
Table = Mapping[str, Mapping[str, Mapping[str, Any]]]

MOST_ROWS, MOST_ROLES, MOST_POINTS = 20, 8, 2_000


def line_plot(table: Table, figure_name: str, x_label: str) -> Figure:
    """Draw a line for each system, over the bins that have gold arguments."""
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for system, rows in table.items():
        bins = [name for name, row in rows.items() if row["gold"]]
        axes.plot(bins, [rows[name][figure_name] for name in bins], marker="o", label=system)
    axes.set(xlabel=x_label, ylabel=f"{figure_name.capitalize()} (%)")
    axes.grid(alpha=0.3)
    axes.legend()
    return figure


def bar_plot(table: Table) -> Figure:
    """Draw each system's precision and recall, on the rows that have the most gold arguments."""
    first = next(iter(table.values()))
    frequent = sorted(first, key=lambda name: -first[name]["gold"])[:MOST_ROWS]
    names = [name for name in first if name in frequent and first[name]["gold"]]
    figure = Figure(figsize=(9, 1.5 + 0.3 * len(names)), layout="constrained")
    places, height = numpy.arange(len(names)), 0.8 / len(table)
    for axes, figure_name in zip(figure.subplots(1, 2, sharey=True), ("precision", "recall")):
        for k, (system, rows) in enumerate(table.items()):
            values = [rows[name][figure_name] for name in names]
            axes.barh(places - 0.4 + (k + 0.5) * height, values, height, label=system)
        axes.set(xlabel=f"{figure_name.capitalize()} (%)", xlim=(0, 100), ylim=(len(names), -1))
        axes.set_yticks(places, names)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center")
    return figure


def tsne_plot(embeddings: numpy.ndarray, roles: Sequence[str]) -> Figure:
    """Draw a seeded sample of the most frequent roles' path embeddings, in two dimensions."""
    shown = [role for role, _ in Counter(roles).most_common(MOST_ROLES)]
    labels = numpy.array(roles)
    chosen = numpy.flatnonzero(numpy.isin(labels, shown))
    chosen = numpy.random.default_rng(0).permutation(chosen)[:MOST_POINTS]
    if len(chosen) < 2:
        raise ValueError(f"t-SNE needs at least two arguments, and the model gave {len(chosen)}.")
    tsne = TSNE(perplexity=min(30, len(chosen) - 1), init="random", random_state=0)
    points = tsne.fit_transform(embeddings[chosen])
    figure = Figure(figsize=(7, 6), layout="constrained")
    axes = figure.subplots()
    for role in shown:
        x, y = points[labels[chosen] == role].T
        axes.scatter(x, y, s=8, label=role)
    axes.set(xticks=[], yticks=[], title="Path embeddings (t-SNE)")
    figure.legend(loc="outside right upper", markerscale=2)
    return figure
