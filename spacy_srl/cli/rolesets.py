"""`spacy srl rolesets`: list a word's senses, for writing patterns."""

from collections.abc import Iterator
from typing import Annotated, Any

import typer

from . import _labelling as shared
from ._app import command

_MAX_RELATED = 30


@command("rolesets")
def rolesets(
    word: Annotated[str, typer.Argument(help="A verb, noun or adjective, such as 'take over'.")],
    model: shared.ModelName = None,
    lang: shared.Lang = None,
) -> None:
    """List the senses that the model knows for a word, their roles, and related rolesets."""
    from ..frames.rolesets import indexed_release
    from ..pipeline.loading import load_pipeline, model_folder, srl_components
    from ..pretrained.verb_classes import verb_class

    model_folder(model)
    components: list[Any] = srl_components(load_pipeline(model, lang=lang))
    lexicon = components[0].inventory.lexicon
    first, *particles = word.lower().replace("_", " ").split() or [""]
    found = lexicon.senses(first)[0] if lexicon.has_word(first) else []
    if particles:
        found = [name for name in found if set(particles) <= set(name.split(".")[0].split("_"))]
    if not found:
        raise ValueError(
            f"The model has no roleset for {word!r}. If it is a noun, a pattern can find it under "
            "'nouns', or by an example."
        )
    if lexicon.open_senses:  # any word can have any of them, so show those that training did
        seen = lexicon.annotated_rolesets()
        found = [name for name in found if name in seen] or found
    is_described = indexed_release() is not None or all(map(verb_class, found))
    for roleset in sorted(found, key=lambda name: ("_" in name, name)):
        if is_described:
            typer.echo("\n".join(_described(roleset)))
        else:
            roles = [f"ARG{role[0].upper()}" for role in lexicon.roles.get(roleset, ())]
            typer.echo("  ".join([roleset, *roles]))
    if not is_described:
        notice = "For meanings and related rolesets, run: spacy srl download-frames"
        typer.echo(notice, err=True)


def _described(roleset: str) -> Iterator[str]:
    from ..frames.rolesets import linked_rolesets, roleset_entry

    entry = roleset_entry(roleset)
    yield f"{roleset}  {entry.description or ''}".rstrip()
    for name, role in sorted(entry.roles.items()):
        yield f"  {name}  {role.description or ''}".rstrip()
    for resource, names in ("verbnet", entry.verbnet), ("framenet", entry.framenet):
        for name in names:
            related = [other for other in linked_rolesets(name) if other != roleset]
            more = [f"and {len(related) - _MAX_RELATED} more"] * (len(related) > _MAX_RELATED)
            yield " ".join([f"  {resource} {name}:", *related[:_MAX_RELATED], *more]).rstrip(":")
    yield ""
