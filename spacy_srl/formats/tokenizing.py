"""Turning a text into a Doc in time that grows linearly with its length.

spaCy's tokenizer strips one mark at a time from a run of characters without a space, and searches
the whole run again for each. So its time grows with the square of the run's length.
"""

import re
from itertools import pairwise

from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

_MAX_RUN = 200
_MAX_URL = 2_000
_LONG_RUN = re.compile(rf"(?<!\S)\S{{{_MAX_RUN + 1},}}")
# A piece takes in the letters and digits that follow it, so that no word is cut.
_PIECE = re.compile(rf"(?:\S{{1,100}}://\S{{1,{_MAX_URL}}}|\S{{1,{_MAX_RUN}}})[^\W_]*")


def tokenize(nlp: Language, text: str) -> Doc:
    """Return `nlp.make_doc(text)`, but tokenize a very long run without spaces in pieces.

    The Doc's text is always `text`. Its tokens can differ from spaCy's only where a run of over
    200 characters is cut, or a URL of over 2,000.
    """
    cuts = [
        piece.end()
        for run in _LONG_RUN.finditer(text)
        for piece in _PIECE.finditer(text, *run.span())
        if piece.end() < run.end()
    ]
    # Chinese and Japanese have long runs and tokenizers of their own. `make_doc` refuses a text
    # that is too long.
    if not cuts or not isinstance(nlp.tokenizer, Tokenizer) or len(text) > nlp.max_length:
        return nlp.make_doc(text)
    pieces = [nlp.make_doc(text[start:end]) for start, end in pairwise([0, *cuts, len(text)])]
    return Doc.from_docs(pieces, ensure_whitespace=False, attrs=["ORTH", "NORM"])
