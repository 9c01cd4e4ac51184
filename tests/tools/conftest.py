import pytest


@pytest.fixture(autouse=True)
def no_drawing(monkeypatch):
    """Drawing takes most of a small run's time."""
    for name in (
        "builder.pages._learning_png",
        "builder.pages._graph_png",
        "collider.hunt.figures.spectrum_png",
        "collider.hunt.figures.p_values_png",
        "collider.classify.page.roc_png",
        "collider.classify.page._reach_png",
    ):
        monkeypatch.setattr(f"haithem.{name}", lambda *_: b"figure")
