"""The deals, and each one's KPIs, approvals and log. `by` is who acts."""

from datetime import date, datetime

from tieout.api.workspace import Workspace
from tieout.domain.base import Frozen
from tieout.domain.deals import DealFile, DealInfo, Effects
from tieout.domain.errors import BadInput
from tieout.domain.kpis import Flag
from tieout.domain.rollup import Attention
from tieout.studio.cards import Disagreement, KpiCard, Signed

MOST_LOGGED = 500


class DealRow(Frozen):
    deal: str
    company: str
    reported_to: date | None
    approved: dict[str, Signed]
    earlier: tuple[str, ...]  # approved for an earlier period than the latest
    attention: tuple[Attention, ...]


class DealFiles(Frozen):
    deal: str
    company: str
    files: list[DealFile]


class Review(Frozen):
    kpis: list[KpiCard]
    flags: tuple[Flag, ...]  # that bear on none of them
    disputes: int  # open ones


class Approved(Frozen):
    approval: Signed
    kpi: KpiCard


class Approving(Frozen):
    approved: int
    skipped: dict[str, str]


class Logged(Frozen):
    id: int
    at: datetime
    actor: str
    action: str
    summary: str


def deals(workspace: Workspace) -> list[DealRow]:
    return [
        DealRow(
            **one.model_dump(include=DealRow.model_fields.keys() - {"approved"}),
            approved={name: Signed.of(approval) for name, approval in one.approved.items()},
        )
        for one in workspace.rollup().deals
    ]


def create(workspace: Workspace, name: str, by: str) -> DealInfo:
    if (found := workspace.deal(name)).exists:
        raise BadInput(f"{found.info().company} is a deal already. Open it, or give another name.")
    return found.create(by=by)


def deal(workspace: Workspace, deal: str) -> DealFiles:
    found = workspace.deal(deal)
    return DealFiles(deal=found.name, company=found.info().company, files=found.files().rows)


def kpis(workspace: Workspace, deal: str, period: str = "", as_of: str = "") -> Review:
    report = workspace.deal(deal).kpis(period=period or None, as_of=as_of or None)
    cards = list(map(KpiCard.of, report.kpis.values()))
    return Review(kpis=cards, flags=report.flags, disputes=len(report.disputes))


def approve(
    workspace: Workspace,
    deal: str,
    shown: dict[str, str],
    by: str,
    days: int,
    period: str = "",
    as_of: str = "",
) -> Approving:
    """`shown` gives the fingerprint of each KPI, as the person saw it."""
    if not by.strip():
        raise BadInput("An approval is given under a name. Type yours.")
    done = workspace.deal(deal).approve(
        shown=shown, by=by, ttl_days=days, period=period or None, as_of=as_of or None
    )
    return Approving(approved=len(done.approvals), skipped=done.skipped)


def revoke(
    workspace: Workspace, deal: str, kpi: str, period_end: date | None, reason: str, by: str
) -> int:
    return len(workspace.deal(deal).revoke(kpi, reason=reason, period_end=period_end, by=by).rows)


def approvals(workspace: Workspace, deal: str) -> list[Signed]:
    return list(map(Signed.of, workspace.deal(deal).approvals().rows))


def approval(workspace: Workspace, deal: str, number: int) -> Approved:
    for one in workspace.deal(deal).approvals().rows:
        if one.id == number:
            return Approved(approval=Signed.of(one), kpi=KpiCard.of(one.kpi))
    raise BadInput(f"{deal} has no approval {number}. Choose one under Approvals.")


def disputes(workspace: Workspace, deal: str) -> list[Disagreement]:
    return list(map(Disagreement.of, workspace.deal(deal).disputes().rows))


def prefer(workspace: Workspace, deal: str, file: int, dispute: str, by: str) -> Effects:
    return workspace.deal(deal).prefer(file, dispute, by=by)


def log(workspace: Workspace, deal: str) -> list[Logged]:
    """Newest first."""
    entries = reversed(workspace.deal(deal).audit(MOST_LOGGED).rows)
    return [Logged.model_validate(one, from_attributes=True) for one in entries]
