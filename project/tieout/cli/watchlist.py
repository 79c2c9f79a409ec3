"""The watchlist in the terminal."""

from typing import TYPE_CHECKING

from tieout.cli.terminal import note, print_json, say, table

if TYPE_CHECKING:
    from tieout.automation.watchlist import WatchedCompany, Watchlist

MOST_ROWS = 40


def show_watchlist(found: "Watchlist", as_json: bool) -> None:
    if as_json:
        print_json(found)
    elif not found.companies:
        say("Nothing is watched. Add a company with `tieout watch TICKER`.")
    else:
        shown = sorted(found.companies, key=lambda one: not _notes(one))[:MOST_ROWS]
        table(["Ticker", "Years", "Last look", "Notes"], list(map(_row, shown)))
        if rest := len(found.companies) - len(shown):
            say(f"And {rest:,} more, which --json lists.")
        seconds = found.interval
        every = f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} minutes"
        say(f"While `tieout ui` runs, it looks for their new annual reports every {every}.")
    for warning in found.warnings:
        note(warning, "yellow")


def _row(one: "WatchedCompany") -> list[str]:
    years = "-".join(map(str, dict.fromkeys(one.years[:1] + one.years[-1:])))
    looked = f"{one.looked_at.astimezone():%Y-%m-%d %H:%M}" if one.looked_at else "not yet"
    return [one.ticker, years or "none", looked, "\n".join(_notes(one))]


def _notes(one: "WatchedCompany") -> list[str]:
    return [
        *filter(None, [one.problem]),
        *(f"Waiting: {chore}" for chore in one.waiting),
        *(f"Given up: {chore}" for chore in one.given_up),
    ]
