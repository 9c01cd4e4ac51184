"""A user's words stay words in the pages of the builder and the collider tools."""

import json

from markdown_it import MarkdownIt

import haithem
from tests.tools.small_runs import BACKGROUND, EVENTS, SIGNAL

WORDS = "<b>`*a*|[b](c)\n# $d"


def test_names_and_descriptions_make_no_markup(tmp_path):
    measurement = {"value": 80.4, "error": 0.01, "source": WORDS}
    data = dict.fromkeys(["name", "date", "description"], WORDS)
    (tmp_path / "data.yaml").write_text(json.dumps(data | {"measurements": {"m_w": measurement}}))
    haithem.build_leptons(tmp_path / "build", data=tmp_path / "data.yaml", evaluations=100)
    haithem.hunt(EVENTS.rename(columns={"m": WORDS}), tmp_path / "hunt", mass=WORDS, bins=8)
    tables = (table.rename(columns={"x": WORDS}) for table in (SIGNAL, BACKGROUND))
    haithem.classify(*tables, tmp_path / "classify", epochs=1)

    for name in ("build", "hunt", "classify"):
        page = (tmp_path / name / "report.md").read_text(encoding="utf-8")
        html = MarkdownIt().enable("table").render(page)
        assert html.count("&lt;b&gt;`*a*|[b](c) # $d") == page.count("*a") > 1
