"""Tables and a plot from the games of llam_play.py.

python benchmarks/llam_report.py results/llam
"""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import typer

from haithem.llam.held_out import REFERENCE_MODELS, held_out
from haithem.render.style import colour, figure, marker, small_png
from haithem.scan.scores import relative_score

TURNS = (5, 10, 25, 50)
SCORES = ("coverage", "regions", "allowed")
BASELINES = ("guided", "mls", "de", "cmaes", "cma_mae", "nautilus", "sobol_roots", "random")
ABLATIONS = (
    *("untrained", "no_ppo", "no_history", "no_history_tokens", "no_lagrangian"),
    *("no_forecast", "no_tempering", "no_team"),
)
DIMENSIONS = {"1 to 10": (1, 10), "11 to 30": (11, 30), "over 30": (31, 1000)}
IMPORTS = {
    "llam": "import haithem.llam.strategy as s; s.read_weights(s.weights_file())",
    "mls": "import sklearn.neural_network",
    "cma_mae": "import ribs.emitters",
    "nautilus": "import nautilus",
}


def read_games(path: Path) -> pd.DataFrame:
    """Every game, and the beginning of a long one where no shorter game was played."""
    games = pd.read_csv(path, dtype={"cells": str, "seconds": str}).sort_values("turns")
    for column in ("cells", "seconds"):
        games[column] = [np.array(text.split(), dtype=float) for text in games[column]]
    for turn in TURNS:
        games[f"coverage_{turn}"] = [c[turn - 1] if len(c) >= turn else np.nan for c in games.cells]
    lengths = []
    for turns in TURNS[1:]:
        own = games[games["turns"] >= turns].drop_duplicates(["strategy", "lagrangian", "seed"])
        later = [f"{score}_{t}" for score in SCORES for t in TURNS if t > turns]
        lists = {column: [row[:turns] for row in own[column]] for column in ("cells", "seconds")}
        lengths.append(own.assign(turns=turns, **lists, **dict.fromkeys(later, np.nan)))
    return pd.concat(lengths, ignore_index=True)


def complete(games: pd.DataFrame, low: int, high: int) -> pd.DataFrame:
    """The games on Lagrangians of these sizes, without any seed that misses one of them."""
    games = games[games["parameters"].between(low, high)]
    played = games.groupby(["strategy", "turns", "seed"])["lagrangian"].transform("nunique")
    return games[played == sum(low <= len(one.parameters) <= high for one in held_out())]


def by_seed(games: pd.DataFrame, name: str, column: str) -> pd.DataFrame:
    """A score by Lagrangian and seed, from the shortest game that reaches it."""
    own = games[games["strategy"] == name].dropna(subset=column)
    own = own.drop_duplicates(["lagrangian", "seed"])
    return own.pivot(index="lagrangian", columns="seed", values=column)


def ratio(games: pd.DataFrame, name: str, column: str) -> str:
    """`llam` over another strategy, on the seeds that both have played."""
    ours, theirs = by_seed(games, "llam", column), by_seed(games, name, column)
    seeds = ours.columns.intersection(theirs.columns)
    if seeds.empty:
        return "not run"
    score = relative_score(ours[seeds], theirs[seeds])
    return f"{score.ratio:.2f} ({score.low:.2f} to {score.high:.2f}), n = {len(seeds)}"


def table(title: str, rows: dict[str, dict[str, str]]) -> str:
    if not rows:
        return ""
    headings = list(next(iter(rows.values())))
    lines = [["", *headings], ["---"] * (1 + len(headings))]
    lines += [[f"`{name}`", *cells.values()] for name, cells in rows.items()]
    return f"### {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def import_seconds(name: str) -> float:
    """The CPU time of the imports that a strategy adds to those that all share."""
    code = (
        "import time, haithem.experiments.evaluator, haithem.scan.search, haithem.scan.guided; "
        f"start = time.process_time(); {IMPORTS.get(name, 'pass')}; "
        "print(time.process_time() - start)"
    )
    return float(subprocess.check_output([sys.executable, "-c", code]))


def at_equal_time(games: pd.DataFrame, name: str, imports: dict[str, float]) -> dict[str, str]:
    """The other strategy plays 10 or 50 turns; `llam` counts what it had found by then."""
    keys, row = ["lagrangian", "seed"], {}
    for turns in (10, 50):
        enough = games[games["turns"] >= turns].drop_duplicates(["strategy", *keys])
        pairs = enough[enough["strategy"] == name].merge(
            enough[enough["strategy"] == "llam"], on=keys, suffixes=("", "_llam")
        )
        for title, head_start in (("", 0), (", with imports", imports[name] - imports["llam"])):
            pairs["theirs"] = [cells[turns - 1] for cells in pairs["cells"]]
            pairs["ours"] = [
                game.cells_llam[game.seconds_llam <= game.seconds[turns - 1] + head_start].max(
                    initial=0
                )
                for game in pairs.itertuples()
            ]
            both = pairs.melt(keys, ["ours", "theirs"], "strategy", "found")
            both["strategy"] = both["strategy"].map({"ours": "llam", "theirs": name})
            row[f"its {turns} turns{title}"] = ratio(both, name, "found")
    return row


def summary(games: pd.DataFrame, name: str) -> dict[str, str]:
    own = games[games["strategy"] == name].drop_duplicates(["lagrangian", "seed"])
    hit = own["coverage_10"] > 0
    first = own["first_hit"].where(hit, np.inf)
    reachable = own["lagrangian"].isin(games.loc[games["first_hit"].notna(), "lagrangian"])
    median = first[reachable].median()
    return {
        "games with a hit": f"{hit.mean():.0%}",
        "Lagrangians with a hit": str(own.loc[hit, "lagrangian"].nunique()),
        "median probes to the first": f"{median:.0f}" if np.isfinite(median) else "over 1,280",
        "mean cells": f"{own['coverage_10'].mean():.1f}",
        "median seconds": f"{np.median([seconds[9] for seconds in own['seconds']]):.2f}",
    }


def plot(games: pd.DataFrame, path: Path) -> None:
    with figure(10, 3.6) as drawn:
        panels = drawn.subplots(1, len(DIMENSIONS), sharey=True)
        for axes, (title, ends) in zip(panels, DIMENSIONS.items(), strict=True):
            chosen = complete(games, *ends)
            for index, name in enumerate(("llam", *BASELINES)):
                own = chosen[chosen["strategy"] == name]
                if len(own := own[own["turns"] == own["turns"].max()]):
                    cells = pd.DataFrame(own["cells"].tolist(), index=own["lagrangian"])
                    score = np.exp(np.log1p(cells.groupby(level=0).mean()).mean())
                    style = {"color": colour(index), "marker": marker(index), "markevery": [4, 9]}
                    axes.semilogx(score.index + 1, score, label=name, **style)
            axes.set(title=f"{title} parameters", xlabel="Turns")
            axes.xaxis.set_major_formatter("{x:g}")
        panels[0].set_ylabel("Geometric mean of 1 + cells")
        panels[0].legend(fontsize="small")
        path.write_bytes(small_png(drawn))


def section(games: pd.DataFrame, imports: dict[str, float]) -> list[str]:
    played = set(games["strategy"])
    others = [name for name in BASELINES if name in played]
    ablations = [name for name in ABLATIONS if name in played]
    tables = []
    for title, measure, names in (
        ("Ratio of coverage", "coverage", others),
        ("Ratio of regions", "regions", others),
        ("Ratio of allowed points", "allowed", others),
        ("Ablations: ratio of coverage", "coverage", ablations),
    ):
        rows = {n: {f"{t} turns": ratio(games, n, f"{measure}_{t}") for t in TURNS} for n in names}
        tables.append(table(title, rows))
    timed = {name: at_equal_time(games, name, imports) for name in others}
    return [
        *tables,
        table("Ratio of coverage at equal time", timed),
        table("In 10 turns", {name: summary(games, name) for name in ("llam", *others)}),
    ]


def main(folder: Path) -> None:
    games = read_games(folder / "games.csv")
    imports = {name: import_seconds(name) for name in ("llam", *BASELINES)}
    parts = [
        "# The held-out benchmark\n\nWritten by `python benchmarks/llam_report.py results/llam`; "
        "[docs/training.md](../../docs/training.md#benchmark) gives the method. A ratio is `llam` "
        "over the row's strategy, with its 95% interval and the number n of seeds. Times are CPU "
        f"seconds; the imports of `llam` take {imports['llam']:.2f}.\n\n"
        "![Coverage by turn](coverage.png)\n"
    ]
    for title, ends in {"any number of": (1, 1000), **DIMENSIONS}.items():
        chosen = complete(games, *ends)
        count = chosen["lagrangian"].nunique()
        hit = chosen.loc[chosen["first_hit"].notna(), "lagrangian"].nunique()
        parts.append(f"## {count} Lagrangians of {title} parameters\n")
        parts.append(f"Some game found an allowed point in {hit}. The others count as ties.\n")
        parts += section(chosen, imports)
    models = games[games["lagrangian"].isin(REFERENCE_MODELS)]
    means = {
        name: by_seed(models, name, "coverage_10").mean(axis=1).map("{:.1f}".format).to_dict()
        for name in ("llam", *BASELINES)
    }
    parts.append("## The reference models\n")
    rows = {n: {m: row.get(m, "not run") for m in REFERENCE_MODELS} for n, row in means.items()}
    parts.append(table("Mean cells at 10 turns", rows))
    (folder / "README.md").write_text("\n".join(filter(None, parts)), encoding="utf-8")
    plot(games, folder / "coverage.png")


if __name__ == "__main__":
    typer.run(main)
