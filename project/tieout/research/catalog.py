"""The analyses by name."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from tieout.domain.errors import BadInput
from tieout.research.recipe import CompanyCase, FilingCase, Recipe
from tieout.research.recipes import FUNDAMENTAL, LENSES, SCANNER, SUCCESS_FACTORS
from tieout.system.versions import RESEARCH, code_version

__all__ = ["FUNDAMENTAL", "LENSES", "SCANNER", "SUCCESS_FACTORS"]

FILING_RECIPES: Mapping[str, Recipe[FilingCase]] = {FUNDAMENTAL.name: FUNDAMENTAL, **LENSES}
COMPANY_RECIPES: Mapping[str, Recipe[CompanyCase]] = {**SUCCESS_FACTORS, SCANNER.name: SCANNER}


def research_version() -> str:
    return code_version(*RESEARCH)


def check_prompt_names(names: Iterable[str]) -> None:
    known = [*FILING_RECIPES, *COMPANY_RECIPES]
    for name in names:
        if name not in known:
            close = get_close_matches(name.lower(), known, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(known)}."
            raise BadInput(f"The prompts setting names {name}, which is not an analysis. {hint}")
