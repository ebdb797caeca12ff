"""What a word that the frame files lack may stand for."""

import re
from collections.abc import Iterator

from ..pretrained.language import conventions


def other_spellings(word: str, lang: str) -> Iterator[str]:
    """Yield a lower-case word as the language's frame files might spell it.

    Slips of one letter are not undone, since "infarction" is no slip for "infraction".
    """
    for rule in conventions(lang).spellings:
        pattern, replacement = rule.split(">")
        yield re.sub(pattern, replacement, word)
    yield word.replace("-", "")
