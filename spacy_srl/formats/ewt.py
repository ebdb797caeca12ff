"""The English corpus: UD English EWT's words and trees, joined with PropBank's spans."""

from collections.abc import Iterator, Mapping
from io import StringIO
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from . import conllu, frame_files, gold_conll
from .annotation import Sentence
from .archives import Asset, read_archive
from .columns import Block, split_blocks

SPLITS = ("train", "dev", "test")
TREEBANK = Asset(
    "ud-ewt.tar.gz",
    "en_ewt-ud-*.conllu",
    "074902584a678ac6e68b4549c506a65292d130774d2873ab8af162b94841feb6",
)
SKELETONS = Asset(
    "propbank-release.tar.gz",
    "data/google/ewt/*/00/*.gold_skel",
    "9c424c6a83ad22a5f0213f430b00e1f93fa2eb56ed810d9869f0c5195b2b3282",
)
FRAMES = Asset(
    "propbank-frames.tar.gz",
    frame_files.MEMBERS,
    "9b2df30ab2ef6dde0b6c1860bbe97f539061bbab5637b5978b8a21b501e69913",
)


class Split(NamedTuple):
    """One split's sentences, and those left out for having no skeleton of their length."""

    sentences: list[Sentence]
    left_out: list[Sentence]


def read_asset(folder: Path, asset: Asset, *, verify: bool = True) -> dict[str, bytes]:
    """Return the asset's files from its archive in `folder`."""
    return read_archive(folder / asset.name, asset, verify=verify)


def join(treebank: Mapping[str, bytes], skeletons: Mapping[str, bytes]) -> dict[str, Split]:
    """Put each skeleton's propositions on the treebank's sentence, split by split."""
    annotated = {}
    for name in skeletons:
        path = PurePosixPath(name)
        document = f"{path.parts[-3]}-{path.name.removesuffix('.xml.gold_skel')}"
        blocks = list(_blocks(skeletons, name))
        for block, skeleton in zip(blocks, gold_conll.read(blocks)):
            annotated[f"{document}-{int(block.rows[0][1]) + 1:04d}"] = skeleton
    splits = {}
    for split in SPLITS:
        kept, left_out = splits[split] = Split([], [])
        for tokens, _ in conllu.token_blocks(_blocks(treebank, f"en_ewt-ud-{split}.conllu")):
            name = tokens.comment("sent_id") or ""
            sentence = conllu.read_syntax(tokens, name.rpartition("-")[0])
            sentence.spaces[-1] = True
            sentence.lines = {}
            if name in annotated and len(annotated[name].words) == len(sentence.words):
                sentence.propositions = annotated[name].propositions
                sentence.predicates = annotated[name].predicates
                kept.append(sentence)
            else:
                left_out.append(sentence)
    return splits


def _blocks(files: Mapping[str, bytes], name: str) -> Iterator[Block]:
    if name not in files:
        raise ValueError(f"The treebank's archive holds no {name}.")
    return split_blocks(StringIO(files[name].decode("utf-8-sig")), name)
