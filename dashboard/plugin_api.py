"""The route of the dashboard's tab. Hermes imports this file alone, and checks who is asking."""

import importlib.util
import sys
from functools import partial
from pathlib import Path

from fastapi import APIRouter, Request, Response

_ROOT = Path(__file__).resolve().parents[1]
_PACKAGE = f"{__name__}_root"

# Relative imports fail here, so the plugin's folder becomes a package under a name of our own.
_spec = importlib.util.spec_from_file_location(
    _PACKAGE, _ROOT / "__init__.py", submodule_search_locations=[str(_ROOT)]
)
assert _spec is not None
sys.modules[_PACKAGE] = importlib.util.module_from_spec(_spec)

router = APIRouter()


@router.post("/{name}")
async def call(request: Request, name: str, profile: str = "") -> Response:
    # On first use, so that the dashboard starts no slower.
    routes = importlib.import_module(f"{_PACKAGE}.recall.ui.routes")
    hermes = importlib.import_module(f"{_PACKAGE}.recall.hermes.dashboard")
    return await routes.respond(request, name, partial(hermes.profile_named, profile))
