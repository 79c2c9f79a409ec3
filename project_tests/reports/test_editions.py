from tieout.domain.panel import Cell, Panel
from tieout.reports import editions
from tieout.reports.saving import save_exports


def panel(number):
    return Panel(
        cells=(Cell(ticker="A", year=2024, status="missing", reason="No.", id=str(number)),)
    )


def test_old_editions_go_but_not_what_a_user_changed_or_asked_for(tmp_path, monkeypatch):
    (asked,) = save_exports(panel(0), ["csv"], tmp_path)
    monkeypatch.setattr(editions, "MOST_BYTES_KEPT", 2 * asked.stat().st_size)
    made = [editions.save_edition(panel(n), ["csv"], tmp_path)[0] for n in range(3)]
    made[1].write_text("marked up")
    made += [editions.save_edition(panel(n), ["csv"], tmp_path)[0] for n in range(3, 7)]
    assert [n for n, path in enumerate(made) if path.exists()] == [0, 1, 4, 5, 6]

    written = made[6].stat().st_mtime_ns
    assert editions.save_edition(panel(6), ["csv"], tmp_path) == [made[6]]
    assert made[6].stat().st_mtime_ns == written
