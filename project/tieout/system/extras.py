"""Parts that are installed only on request."""

from importlib.util import find_spec

from tieout.domain.errors import BadInput


def require(extra: str, purpose: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise BadInput(
            f"{purpose} needs the extra `{extra}`. In Tieout's folder, run "
            f'`pip install ".[{extra}]"`.'
        )
