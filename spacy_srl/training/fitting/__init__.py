"""`spacy srl fit`: from a corpus in any language to a pipeline that labels plain text."""
