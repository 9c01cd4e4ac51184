"""The report of a search among dark sectors, with its Lagrangian files and their points."""

import io
from collections import defaultdict
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field
from ruamel.yaml import YAML

from haithem.builder.dark.graph import PHOTON, Group, shape_of
from haithem.builder.dark.sector import MOST_MULTIPLETS, board_of, lagrangian_of
from haithem.builder.dark.signatures import CLEAR, Example, Signature, projections, significances
from haithem.builder.dark.workshop import DarkWorkshop
from haithem.builder.pages import render_page
from haithem.builder.record import Content, Link, Report, by_size
from haithem.builder.run import LAGRANGIANS, POINTS
from haithem.builder.training import Trainer
from haithem.files.errors import InputError
from haithem.files.run_folder import FIGURES, digest
from haithem.files.tables import write_csv
from haithem.files.yaml import Entry
from haithem.render.text import counted, number
from haithem.theory.equivalence import theory_key
from haithem.theory.lagrangian import Lagrangian, parse_lagrangian
from haithem.theory.schema import SU2_NAMES


class SignatureClass(Entry):
    """A set of projections that would see a signal, and an allowed point at which they would."""

    seen_by: Signature
    first_found: int = Field(description="the number of the evaluation, in any Lagrangian")
    lagrangian: str = Field(description="the file whose parameters the point gives")
    point: dict[str, float]
    clearance: float = Field(description="by which factor every reach may change for some point")
    m_dm: float
    relics: str
    mechanism: str
    doubts: tuple[str, ...] = Field(description="assumptions of the engine that may fail here")
    not_covered: tuple[str, ...] = Field(description="cuts that have no data here")
    significance: dict[str, float] = Field(description="the signal over the reach for 3σ")


class DarkContent(Content):
    """The smallest theory found for some classes. Its score is their number over its multiplets."""

    name: str
    lagrangian: str = Field(description="its file")
    files: dict[str, dict[str, Any]] = Field(
        description="what that holds, and the files of other ways to write the same theory"
    )
    classes: tuple[SignatureClass, ...] = Field(description="the first is that of its best point")


class DarkReport(Report):
    """The result of `build dark`."""

    signature_classes: int
    projections: dict[str, str] = Field(description="their titles, by id")
    contents: tuple[DarkContent, ...] = Field(description="best first")


def describe(trainer: Trainer) -> DarkReport:
    """Return the record of a finished search."""
    workshop = trainer.workshop
    assert isinstance(workshop, DarkWorkshop)
    by_theory: dict[str, dict[Signature, Example]] = defaultdict(dict)
    for seen, example in workshop.prober.signatures.classes.items():
        by_theory[theory_key(_lagrangian(example))][seen] = example
    contents = [_content(key, examples) for key, examples in by_theory.items()]
    contents.sort(key=lambda content: -content.score)
    return DarkReport(
        **trainer.record(),
        problem="dark",
        summary=_summary(contents, workshop.found, workshop.prober.signatures.clear),
        signature_classes=workshop.found,
        projections={own.id: own.title + "†" * own.guessed for own in projections()},
        contents=tuple(contents),
    )


def render(report: DarkReport) -> dict[str, bytes]:
    """Return the page, its figures, the Lagrangian files and a table of points for each."""
    files = render_page(
        report, report.contents, ("Signature classes", "Testable points"), clear=CLEAR
    )
    yaml = YAML(typ="safe", pure=True)
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    for content in report.contents:
        for path, data in content.files.items():
            text, table = io.BytesIO(), io.BytesIO()
            yaml.dump(data, text)
            points = [own.point for own in content.classes if own.lagrangian == path]
            write_csv(pd.DataFrame(points), table)
            files |= {path: text.getvalue(), f"{POINTS}/{data['name']}.csv": table.getvalue()}
    return files


def _summary(contents: list[DarkContent], classes: int, clear: int) -> str:
    if not contents:
        return "No allowed point that an experiment could test was found. Give more evaluations."
    return (
        f"Found {counted(classes, 'signature class', 'signature classes')} in "
        f"{counted(len(contents), 'Lagrangian')}: "
        f"{by_size(contents, 'multiplet')}. "
        f"Of the classes, {clear} would stay if any reach changed by a factor of {CLEAR}."
    )


def _content(key: str, examples: dict[Signature, Example]) -> DarkContent:
    """The best point is that which most projections would see."""
    ordered = sorted(examples.items(), key=lambda item: -len(item[0]))
    best = ordered[0][1]
    lagrangian = _lagrangian(best)
    stem = ["".join(lagrangian.file.symmetries), *(own.name for own in lagrangian.fields), key[:4]]
    name = "-".join(stem)
    paths: dict[str, str] = {}
    files, classes = {}, []
    for seen, example in ordered:
        data = _lagrangian(example).renamed(name).to_data()
        if (spelling := digest(data)) not in paths:
            data["name"] += f"-{len(paths) + 1}" * bool(paths)
            paths[spelling] = f"{LAGRANGIANS}/{'equivalent/' * bool(paths)}{data['name']}.yaml"
            files[paths[spelling]] = data
        classes.append(_class(seen, example, paths[spelling]))
    links = _links(best)
    names = [field.name for field in lagrangian.fields]
    return DarkContent(
        particles=tuple(_particles(lagrangian)),
        score=len(classes) / len(names),
        first_found=min(example.evaluation for example in examples.values()),
        point=classes[0].point,
        nodes=tuple(dict.fromkeys([*names, *(end for link in links for end in link.ends)])),
        links=tuple(links),
        figure=f"{FIGURES}/{name}.png",
        name=name,
        lagrangian=classes[0].lagrangian,
        files=files,
        classes=tuple(classes),
    )


def _class(seen: Signature, example: Example, path: str) -> SignatureClass:
    board = board_of(example.point.sector)
    table = board.evaluate(np.array([example.point.values]))
    row, ids = table.iloc[0], [own.id for own in projections()]
    return SignatureClass(
        seen_by=seen,
        first_found=example.first_found,
        lagrangian=path,
        point=dict(zip(board.box.names, example.point.values, strict=True)),
        significance=dict(zip(ids, significances(table)[0], strict=True)),
        clearance=example.clearance,
        m_dm=row["m_dm"],
        relics=row["relics"],
        mechanism=row["mechanism"],
        doubts=tuple(filter(None, row["doubts"].split(","))),
        not_covered=tuple(filter(None, row["not_covered"].split(","))),
    )


def _particles(lagrangian: Lagrangian) -> list[str]:
    """Describe each multiplet, as in "D: Dirac fermion doublet (Y = 1/2, Z2 = 1)"."""
    particles = []
    for name, field in lagrangian.file.fields.items():
        charges = {"Y": field.hypercharge, **field.charges}
        carried = ", ".join(f"{symmetry} = {own}" for symmetry, own in charges.items() if own)
        particles.append(f"{name}: {field.kind.value} {SU2_NAMES[field.su2]} ({carried})")
    return particles


def _links(example: Example) -> list[Link]:
    """Join nodes by their strongest coupling: pairs, the Higgs, the dark photon and hypercharge."""
    box, shape = board_of(example.point.sector).box, shape_of(example.point.sector)
    along = box.fraction(np.array(example.point.values))
    names = [own.name for own in example.point.sector.multiplets]
    joints = [((name, "H"), shape.members[node, Group.HIGGS]) for node, name in enumerate(names)]
    for node in range(MOST_MULTIPLETS, PHOTON):
        mixing, quartic = shape.members[node, [Group.MIXING, Group.QUARTIC]]
        if ends := [names[end] for end in np.flatnonzero(shape.edges[node])]:
            joints.append(((ends[0], ends[1]), mixing if mixing.any() else quartic))
    for node in np.flatnonzero(shape.edges[PHOTON]).tolist():
        joints.append(((names[node], "X"), shape.members[PHOTON, Group.GAUGE]))
    joints.append((("X", "B"), shape.members[PHOTON, Group.KINETIC]))
    return [
        Link(
            ends=ends,
            label=f"{box.names[strongest]} = {number(example.point.values[strongest], 2)}",
            strength=along[strongest],
        )
        for ends, members in joints
        if members.any()
        for strongest in [int(np.where(members, along, -1).argmax())]
    ]


def _lagrangian(example: Example) -> Lagrangian:
    """Return an example's Lagrangian, without any Z_N that forbids nothing more."""
    lagrangian = lagrangian_of(example.point.sector)
    assert lagrangian
    for symmetry in lagrangian.file.z_orders:
        data = lagrangian.to_data()
        data["symmetries"].remove(symmetry)
        for field in data["fields"].values():
            field["charges"].pop(symmetry, None)
        with suppress(InputError):  # some field needs it
            simpler = parse_lagrangian(data, lagrangian.name)
            if simpler.parameters == lagrangian.parameters:
                lagrangian = simpler
    return lagrangian
