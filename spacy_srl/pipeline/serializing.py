"""Spares srsly a search that would take longer than labelling a short Doc."""

from functools import cache

from srsly import msgpack


@cache
def skip_empty_searches() -> None:
    """Stop srsly from searching the entry points for msgpack encoders, if there are none.

    It does so in each of the six calls that send a Doc with frames between processes. The list that
    it searches is fixed at import, so its results stay the same.
    """
    for registry in msgpack.msgpack_encoders, msgpack.msgpack_decoders:
        if not registry.get_entry_points():
            registry.entry_points = False
