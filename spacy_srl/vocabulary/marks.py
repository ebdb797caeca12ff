"""What a word is as punctuation, and what kind of gap stands before it."""

import unicodedata

# A word's bits.
MARK = 1  # it has no letter or digit
FINAL = 2  # it ends like a sentence, as "?!" and "Mr." do
CLOSING = 4  # it can follow a sentence's final mark: a quote, a closing bracket or an emoticon
OPENING_BRACKET = 8
CLOSING_BRACKET = 16
COMMA = 32
COLON = 64  # or a dash
SEMICOLON = 128
LOWER = 256  # it starts with a lower-case letter
UPPER = 512
LETTER = 1024  # it starts with any letter

# What stands between a word and the one before.
ATTACHED, SPACE, LINE, PARAGRAPH, ITEM = range(5)
N_GAPS = 5

BRACKETS = dict(zip("([{（【「『<", ")]}）】」』>"))
QUOTES = "\"'‹›"
_FINAL = ".!?‽。！？｡؟۔।॥։።፧"
_PAUSES = {",": COMMA, "、": COMMA, "،": COMMA, ";": SEMICOLON, "؛": SEMICOLON, ":": COLON}


def mark_bits(word: str) -> int:
    """Return the bits of a word in its `plain` spelling."""
    first = word[:1]
    bits = FINAL * (bool(word) and word[-1] in _FINAL)
    if word.isalnum() or any(map(str.isalnum, word)):
        return bits | LOWER * first.islower() | UPPER * first.isupper() | LETTER * first.isalpha()
    bits |= MARK | _PAUSES.get(word, COLON if word in ("-", "--", "---") else 0)
    if word in BRACKETS:
        return bits | OPENING_BRACKET
    if word in BRACKETS.values():
        return bits | CLOSING_BRACKET | CLOSING
    is_symbol = bool(word) and unicodedata.category(first) == "So"
    return bits | CLOSING * (is_symbol or first in QUOTES or word[-1] in ")(")
