"""`spacy srl prepare`: build the English training corpus from the downloaded archives."""

import json
from pathlib import Path
from typing import Annotated

import typer

from ..files import protect_inputs
from ._app import command


@command("prepare")
def prepare(
    assets_dir: Annotated[Path, typer.Argument(help="Folder with the three downloaded archives.")],
    out_dir: Annotated[Path, typer.Argument(help="Folder to write the corpus to.")],
    exclude: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="Leave out examples that overlap this corpus. Repeatable."
        ),
    ] = None,
    verify: Annotated[bool, typer.Option(help="Check the files against pinned hashes.")] = True,
) -> None:
    """Join UD English EWT with PropBank's spans, and extract the frame files' examples."""
    from spacy.vocab import Vocab

    from ..formats import ewt, read_sentences
    from ..formats.annotation import head_roles
    from ..formats.docbin import write_docbin
    from ..formats.docs import to_docs
    from ..formats.frame_examples import example_sentences
    from ..formats.frame_files import parse_frame_files
    from ..formats.irregular import with_irregular_forms

    written = [out_dir / f"{name}.spacy" for name in ("train", "dev", "test", "examples")]
    protect_inputs(inputs=exclude or (), outputs=[*written, out_dir / "rolesets.json"])
    held_out = [s.words for path in exclude or () for s in read_sentences(path)]
    treebank, skeletons, frames = (
        ewt.read_asset(assets_dir, asset, verify=verify)
        for asset in (ewt.TREEBANK, ewt.SKELETONS, ewt.FRAMES)
    )
    splits = ewt.join(treebank, skeletons)
    rolesets, broken = parse_frame_files(frames)
    for message in broken:
        typer.echo(f"Skipped {message}", err=True)
    held_out += [s.words for name in ("dev", "test") for part in splits[name] for s in part]
    roles = {a.role for s in splits["train"].sentences for p in s.propositions for a in p.args}
    examples, unused = example_sentences(rolesets.values(), roles, held_out)

    for name, (sentences, left_out) in splits.items():
        write_docbin(to_docs(sentences, Vocab()), out_dir / f"{name}.spacy")
        heads = [len(head_roles(p, s.heads)) for s in sentences for p in s.propositions]
        typer.echo(
            f"{name}: {len(sentences):,} sentences ({len(left_out):,} left out), "
            f"{len(heads):,} predicates, {sum(heads):,} head arguments"
        )
    write_docbin(to_docs(examples, Vocab(), sentences_per_doc=1), out_dir / "examples.spacy")
    typer.echo(
        f"examples: {len(examples):,} sentences, "
        f"{sum(len(s.propositions) for s in examples):,} predicates"
    )
    for reason, count in unused.most_common():
        typer.echo(f"  {count:,} left out: {reason}")
    inventory = {
        name: {
            "aliases": with_irregular_forms(roleset.aliases),
            "roles": [[role.number, role.function] for role in roleset.roles],
        }
        for name, roleset in rolesets.items()
    }
    (out_dir / "rolesets.json").write_text(json.dumps(inventory), encoding="utf-8")
    typer.echo(f"rolesets: {len(inventory):,}")
