"""How a word's spelling is read."""

import re
import unicodedata
from zlib import crc32

_PENN = {"``": '"', "''": '"', "`": "'", "-LRB-": "(", "-RRB-": ")"}
_PENN |= {"-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚´ʼ", "'")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("\ufeff\u200b\xad", "")
    | {"—": "--", "–": "-", "‐": "-", "‑": "-"}
)
_DIGITS = str.maketrans("123456789", "0" * 9)
# All but the last two characters of a run.
_RUNS = re.compile(r"(.)(?=\1\1)")


class _Shapes(dict):
    def __missing__(self, code: int) -> str:
        c = chr(code)
        self[code] = "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c
        return self[code]


_SHAPES = _Shapes()


def plain(text: str) -> str:
    """One spelling for curly and straight quotes, Penn tokens, ligatures and the like."""
    if text.isascii():
        return _PENN.get(text, text)
    return unicodedata.normalize("NFKC", text.translate(_PLAIN))


def spelling(text: str) -> tuple[str, tuple[int, ...]]:
    """A word's vocabulary entry, and hashes of that entry, its shape, prefixes and suffixes."""
    text = plain(text)
    word = text.lower().translate(_DIGITS)
    shape = _RUNS.sub("", text[:20].translate(_SHAPES))
    parts = word, shape, word[:2], word[:4], word[-2:], word[-3:], word[-5:]
    return word, tuple(map(crc32, map(str.encode, parts), range(len(parts))))
