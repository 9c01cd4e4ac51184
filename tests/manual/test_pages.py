"""The manual's links, commands, paths and examples are those of this program."""

import re
from pathlib import Path

import pytest
from typer.main import get_command

from haithem.cli.app import app
from haithem.files.yaml import parse_yaml, validate
from haithem.pipeline.settings import RunSettings
from haithem.workflow.agents.settings import AgentSettings
from haithem.workflow.agents.setup import Agent
from haithem.workflow.own import OwnProposal

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("results/**/README.md")]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def text(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text(page), re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
def test_links_and_paths_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
    folders = "benchmarks|configs|examples|haithem|results|tests"
    paths = re.findall(rf"[` ]((?:{folders})/[\w/]*(?:\.\w+)*)", text(page))
    paths += [f"benchmarks/{name}.py" for name in re.findall(r"-m benchmarks\.(\w+)", text(page))]
    assert [path for path in paths if not (ROOT / path).exists()] == []


@every_page
def test_commands_have_the_options_that_they_are_given(page):
    joined = text(page).replace("\\\n", "")
    for line in re.findall(r"(?:^ *|`|\$ )haithem ([^`#\n]*)", joined, re.MULTILINE):
        command, words = get_command(app), line.split()
        while words and hasattr(command, "commands") and not words[0].startswith("-"):
            command = command.commands[words.pop(0)]
        known = {"--help", *(name for option in command.params for name in option.opts)}
        assert set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", " ".join(words))) <= known, line


def test_the_readme_leads_to_every_page():
    linked = set(re.findall(r"\]\(docs/(\w+\.md)", text(ROOT / "README.md")))
    linked |= {name for page in linked for name in re.findall(r"\]\((\w+\.md)", text(page))}
    assert linked == {page.name for page in ROOT.glob("docs/*.md")}


@pytest.mark.parametrize(
    ("page", "claim"),
    [
        ("points.md", "list(table.verdict) == ['allowed', 'excluded'] and len(roots) >= 2"),
        ("potential.md", "list(checks.boundedness > 0) == [True, False]"),
        ("export.md", "[file.name for file in files[-2:]] == ['point_1.par', 'point_2.par']"),
        ("search.md", "table[table.verdict == 'allowed'].O.between(80, 120).sum() > 100"),
    ],
)
def test_python_examples_run(page, claim, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(blocks(page, "python")), names)
    assert eval(claim, names)


def test_yaml_examples_are_valid():
    settings, agent = (parse_yaml(block, "") for block in blocks("agents.md", "yaml"))
    assert validate(RunSettings, settings, "").agents.api == "chat"
    assert validate(Agent, agent, "").answer == "ProjectionAnswer"
    proposal = parse_yaml(blocks("proposals.md", "yaml")[0], "")
    assert validate(OwnProposal, proposal, "").formula == "m_dm"


@pytest.mark.parametrize(
    ("page", "settings"), [("reports.md", RunSettings), ("agents.md", AgentSettings)]
)
def test_every_setting_is_listed(page, settings):
    assert [name for name in settings.model_fields if f"`{name}`" not in text(page)] == []
