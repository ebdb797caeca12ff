"""Spares srsly a search that would take longer than labelling a short Doc."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import catalogue
from srsly import msgpack


@cache
def remember_msgpack_hooks() -> None:
    """Let srsly search for its msgpack encoders and decoders only when a function is registered.

    Otherwise it goes through the entry points and all of spaCy's and thinc's functions in each of
    the six calls that send a Doc with frames between processes. The results stay the same.
    """
    for registry in msgpack.msgpack_encoders, msgpack.msgpack_decoders:
        registry.get_all = _remembering(registry)


def _remembering(registry: Any) -> Callable[[], dict[str, Any]]:
    search = registry.get_all

    @lru_cache(maxsize=1)
    def found(registered: int) -> dict[str, Any]:
        return search()

    def get_all() -> dict[str, Any]:
        functions = catalogue.REGISTRY  # in which a name may have got another function since
        hooks = found(len(functions)).items()
        return {name: functions.get((*registry.namespace, name), hook) for name, hook in hooks}

    return get_all
