"""The `spacy srl` commands. Every `spacy` command imports these modules, so each stays light."""

from importlib import import_module
from pkgutil import iter_modules

from spacy.cli import app as spacy_app

from ._app import app

spacy_app.add_typer(app)
for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
