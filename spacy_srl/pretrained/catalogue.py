"""The trained models that the package holds, by language and size.

Each is a folder LANGUAGE/SIZE beside this file, so adding a model adds no code. It has:

    model.cfg         the architecture and its settings
    weights.msgpack   the weights and labels
    labels.json       the roles, which spaCy asks for before anything is loaded
    training.cfg      the config that it was trained with
    LICENSE, SOURCES.md

What all sizes of a language share lies in the folder LANGUAGE: see `language.py`.
"""

from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent
DEFAULT_SIZE = "small"
# A language without a model of its own trains from this one's architecture.
FALLBACK_LANGUAGE = "en"
MODEL_CONFIG, LABELS = "model.cfg", "labels.json"
REHEARSAL = "rehearsal.txt"


@dataclass(frozen=True)
class Entry:
    """One model of the catalogue."""

    lang: str
    size: str

    @property
    def folder(self) -> Path:
        """Where its files are."""
        return ROOT / self.lang / self.size

    def __str__(self) -> str:
        return f"{self.lang} ({self.size})"


def entries() -> list[Entry]:
    """List every model."""
    return [Entry(*path.parts[-3:-1]) for path in sorted(ROOT.glob(f"*/*/{MODEL_CONFIG}"))]


def find_entry(lang: str, size: str = DEFAULT_SIZE) -> Entry | None:
    """Return the model of a language and size, or None if the language has none.

    Raises a ValueError for a size that no model has.
    """
    found = entries()
    if size not in (sizes := sorted({entry.size for entry in found})):
        raise ValueError(f"There is no model of size {size!r}. Choose from {sizes}.")
    return Entry(lang, size) if Entry(lang, size) in found else None


def require_entry(lang: str, size: str = DEFAULT_SIZE) -> Entry:
    """Return the model of a language and size, or raise a ValueError that says how to make one."""
    if entry := find_entry(lang, size):
        return entry
    raise ValueError(
        f"spacy_srl has no {size} model for the language {lang!r}, only for "
        f"{', '.join(map(str, entries()))}. To train one on an annotated corpus, run "
        f"`spacy srl fit CORPUS OUTPUT --lang {lang}`. See docs/own-data.md."
    )
