"""Adds verbs' irregular forms to the frame files' aliases, which are only lemmas."""

from collections.abc import Sequence

from ..pretrained.language import conventions, irregular_verbs


def with_irregular_forms(
    aliases: Sequence[tuple[str, str]], lang: str = "en"
) -> list[tuple[str, str]]:
    """Return (text, part of speech) aliases together with the verbs' irregular forms."""
    verbs = [text for text, pos in aliases if pos == "v"]
    return [*aliases, *((form, "v") for text in verbs for form in _forms(text, lang))]


def _forms(alias: str, lang: str) -> list[str]:
    """Such as "overtook" and "overtaken" for "overtake", or "dug out" for "dig_out"."""
    verb, *rest = alias.replace("_", " ").split(" ")
    return [
        " ".join([prefix + form, *rest])
        for prefix in ("", *conventions(lang).irregular_prefixes)
        if verb.startswith(prefix)
        for form in irregular_verbs(lang).get(verb[len(prefix) :], ())
    ]
