"""The kinds by which disk use is shown. Whatever is not named here counts as `other`."""

from pathlib import Path

from tieout.upkeep.tracing import Trace

REPLIES, DEALS = "model replies and log", "deals"
RESULTS = {
    "downloads": ("Download",),
    "readings": ("Reading", "Shelved", "Gap"),
    "cells": ("Cell", "Outline", "CompanySummary", "Analysis", "Answer", "Comparison", "Averages"),
    REPLIES: ("StoredAnswer",),
    DEALS: ("Memo", "KeptBook"),
}
TABLES = {
    REPLIES: ("model_calls", "batch_lines", "spending"),
    DEALS: (
        "deals",
        "deal_files",
        "deal_choices",
        "approvals",
        "approval_endings",
        "outputs",
        "audit_log",
    ),
    "passages": ("passages", "read_filings"),
    "embeddings": ("embeddings",),
    "step cache": ("step_cache",),
    "digests": ("agenda",),
    "runs": ("runs", "run_results", "workflow_runs", "workflow_steps", "workflow_events"),
}
FOLDERS = {
    "Dagster": ("dagster",),
    "exports": ("exports",),
    "warehouse": ("warehouse",),
    "inbox": ("inbox",),
    "digests": ("digests",),
    "work and logs": ("work", "logs"),
}
KINDS = tuple(
    dict.fromkeys(["downloads", "texts", *RESULTS, *TABLES, "database overhead", *FOLDERS, "other"])
)


def kind_of_result(name: str) -> str:
    return _kind(RESULTS, name)


def kind_of_table(name: str) -> str:
    return _kind(TABLES, name)


def kind_of_file(within_home: Path) -> str:
    return _kind(FOLDERS, within_home.parts[0])


def kind_of_blob(address: str, trace: Trace) -> str:
    if address in trace.downloads:
        return "downloads"
    if address in trace.texts:
        return "texts"
    return DEALS if address in trace.named else "other"


def _kind(kinds: dict[str, tuple[str, ...]], name: str) -> str:
    return next((kind for kind, names in kinds.items() if name in names), "other")
