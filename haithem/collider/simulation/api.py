"""A simulated file: its chunks, made in parallel and kept as they arrive, then joined."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from haithem.collider.extra import require
from haithem.collider.inputs.sample import Sample, read_sample
from haithem.collider.simulation.generator import Chunk, generate
from haithem.collider.simulation.processes import Process
from haithem.files.atomic import atomic_path, remove_drafts
from haithem.files.errors import InputError
from haithem.files.run_folder import digest, lock
from haithem.render.terminal import progress

MAX_EVENTS = 100_000_000
CHUNK_EVENTS = {"top": 1000, "stop": 2500, "dijet": 4000, "resonance": 4000}  # 4 to 10 s each
_CHUNKS_IN_A_GROUP = 16
_WRITING = {"use_dictionary": ["weight", "label"]}


def simulate(
    process: str,
    output: Path | str,
    events: int = 10_000,
    *,
    masses: Sequence[float] | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Sample:
    """Write `events` events of top, stop, dijet or resonance that pass the selection to Parquet.

    The workers do not change them. The same call resumes after an interruption.
    """
    output, chosen = Path(output), Process.checked(process, masses)
    if output.suffix.lower() != ".parquet":
        raise InputError(f"{output}: events are written as Parquet. End the name with .parquet.")
    if not 0 < events <= MAX_EVENTS:
        raise InputError(f"Cannot simulate {events:,} events. Ask for 1 to {MAX_EVENTS:,}.")
    for module in ("pythia8mc", "fastjet", "awkward"):
        require(module)

    size, name = CHUNK_EVENTS[process], digest(process, chosen.masses, seed)
    folder = output.with_name(f"{output.name}.chunks")
    chunks = {}
    for index, first in enumerate(range(0, events, size)):
        chunk = Chunk(chosen, seed, index, min(size, events - first))
        chunks[str(folder / f"{name}-{index:05}-{chunk.events}.parquet")] = chunk

    with _locked(folder):
        remove_drafts(output)
        remove_drafts(folder)
        if output.exists():
            sample = _same_sample(output, chosen, seed, events)
        else:
            missing = {path: chunk for path, chunk in chunks.items() if not Path(path).exists()}
            with progress(f"Simulating {events:,} events of {process}", events) as advance:
                advance(events - sum(chunk.events for chunk in missing.values()))
                _generate_all(missing, workers, scheduler, advance)
            sample = join([Path(path) for path in chunks], output)
        for path in folder.glob(f"{name}-*.parquet"):
            path.unlink()
    return sample


def join(chunks: Sequence[Path], output: Path) -> Sample:
    """Write chunks as one file, whose equal weights sum to the selected cross section in pb."""
    samples = [_record(path) for path in chunks]
    events = sum(sample.events for sample in samples)
    luminosities = [sample.luminosity_per_pb for sample in samples]
    totals = [sample.cross_section_pb for sample in samples]
    whole = samples[0].model_copy(
        update={
            "events": events,
            "luminosity_per_pb": sum(luminosities),
            "cross_section_pb": float(np.average(totals, weights=luminosities)),
            "selected_pb": events / sum(luminosities),
        }
    )
    constants: dict[str, np.generic] = {"weight": np.float64(whole.selected_pb / events)}
    if not Process(whole.process, whole.masses).leptonic:
        constants["label"] = np.int8(whole.process == "resonance")
    added = [pa.field(name, value.dtype.name) for name, value in constants.items()]
    schema = whole.attached_to(pa.schema([*pq.read_schema(chunks[0]), *added]))
    with atomic_path(output) as draft, pq.ParquetWriter(draft, schema, **_WRITING) as writer:
        for first in range(0, len(chunks), _CHUNKS_IN_A_GROUP):
            table = pa.concat_tables(map(pq.read_table, chunks[first : first + _CHUNKS_IN_A_GROUP]))
            filled = [np.full(len(table), value) for value in constants.values()]
            writer.write_table(pa.table([*table.columns, *filled], schema=schema))
    return whole


def _generate_all(
    chunks: Mapping[str, Chunk],
    workers: int | None,
    scheduler: str | None,
    advance: Callable[[int], None],
) -> None:
    def keep(path: str, table: pa.Table, sample: Sample) -> None:
        with atomic_path(Path(path)) as draft:
            pq.write_table(table.cast(sample.attached_to(table.schema)), draft, **_WRITING)
        advance(sample.events)

    if not chunks or (scheduler is None and 1 in (workers, len(chunks))):
        for path, chunk in chunks.items():
            keep(path, *generate(chunk))
        return

    from haithem.cluster import Cluster, Failure

    with Cluster(scheduler, workers).running(generate, chunks) as results:
        for path, result in results:
            if isinstance(result, Failure):
                raise InputError(result.message)
            keep(path, *result)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Keep other processes out of the folder of chunks, and remove it if it ends up empty."""
    try:
        with lock(folder, entries=(), manifest=""):
            try:
                yield
            finally:
                (folder / ".lock").unlink()
    finally:
        with suppress(OSError):
            folder.rmdir()


def _record(path: Path) -> Sample:
    if (sample := read_sample(path)) is None:
        raise InputError(f"{path}: is not a simulated file. Move it away, or choose another name.")
    return sample


def _same_sample(output: Path, process: Process, seed: int, events: int) -> Sample:
    sample = _record(output)
    held = Process(sample.process, sample.masses), sample.seed, sample.events
    if held != (process, seed, events):
        raise InputError(f"{output}: holds other events. Delete it, or choose another name.")
    return sample
