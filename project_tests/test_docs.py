import re

import pytest
from typer.main import get_command

from project_tests.servers import ROOT
from tieout import Workspace
from tieout.cli.commands import app
from tieout.settings import Settings

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = get_command(app).commands


def test_the_reference_names_every_command_and_setting():
    named = set(re.findall(r"`([\w-]+)`", (ROOT / "docs/reference.md").read_text(encoding="utf-8")))
    assert {*COMMANDS, *Settings.model_fields} - named == {"home"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_commands_take_the_flags_shown(page):
    text = page.read_text(encoding="utf-8")
    for target in re.findall(r"\]\(([\w/.-]+\.md)", text):
        assert (page.parent / target).is_file(), target
    for name, rest in re.findall(r"^tieout ([\w-]+)([^#&\n]*)", text, re.MULTILINE):
        command = COMMANDS[name]
        command = getattr(command, "commands", {}).get(next(iter(rest.split()), ""), command)
        assert set(re.findall(r" (--[\w-]+)", rest)) <= {o for p in command.params for o in p.opts}


def test_the_manuals_first_workflow_compiles(tmp_path, edgar):
    text = (ROOT / "docs/workflows.md").read_text(encoding="utf-8")
    (tmp_path / "best.yaml").write_text(re.search(r"```yaml\n(.*?)```", text, re.DOTALL)[1])
    assert Workspace().compile(tmp_path / "best.yaml").nodes[-1].gives.shape == (3, 1)
