"""Match F1 beside the grounded score on right and faulty traces, the diagnosis of planted errors, and the speed.

uv run python -m benchmarks.traces OUT
"""

import argparse
import gzip
import time
from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from statistics import fmean
from typing import get_args

import msgspec

import hopweave
from benchmarks.planted import Planter
from hopweave.records import Question, World
from hopweave.scoring.completions import Completion
from hopweave.scoring.grounded import diagnose, ground
from hopweave.scoring.results import ErrorKind
from hopweave.scoring.samples import MetricSettings, ScoringInput, score_samples

DATA = Path(__file__).with_name("data")
TRACES = [
    *("right", "wrong entity", "decoy chain", "empty templates", "shuffled", "padded", "cut short"),
    *("answer alone", "passage pasted", "passage in one step", "one step repeated", "question copied"),
]
KINDS = get_args(ErrorKind)

Trace = tuple[World, Question, list[str]]


class Records(msgspec.Struct):
    worlds: list[World]
    questions: list[Question]


class Reworded(msgspec.Struct):
    id: str
    steps: list[str]


def demo_records() -> list[tuple[World, Question]]:
    """Worlds made from the demo's sources. They are stored, so that the traces outlive changes to the weave."""
    records = msgspec.json.decode(gzip.decompress((DATA / "records.json.gz").read_bytes()), type=Records)
    worlds = {world.id: world for world in records.worlds}
    return [(worlds[question.world_id], question) for question in records.questions]


def reworded(name: str) -> list[Trace]:
    """Right traces in free wording, model-labelled. The scorer was developed on "development", and never on "fresh"."""
    samples = {question.id: (world, question) for world, question in demo_records()}
    lines = msgspec.json.Decoder(Reworded).decode_lines((DATA / f"reworded-{name}.jsonl").read_bytes())
    return [(*samples[line.id], line.steps) for line in lines]


def planters(samples: list[tuple[World, Question]], count: int) -> list[Planter]:
    """For up to `count` questions, drawn evenly from the domains as far as their sizes allow."""
    siblings, drawn = defaultdict(list), Counter[str]()
    turns = []
    for world, question in Random(0).sample(samples, len(samples)):
        siblings[world.id].append(question)
        drawn[world.domain] += 1
        turns.append((drawn[world.domain], world, question))
    chosen = sorted(sorted(turns, key=lambda turn: turn[0])[:count], key=lambda turn: turn[1].id)
    return [Planter(world, question, siblings[world.id]) for _, world, question in chosen]


def traces_of(name: str, sources: list[Planter]) -> list[Trace]:
    made = ((planter, getattr(planter, name.replace(" ", "_"))()) for planter in sources)
    return [(planter.world, planter.question, steps) for planter, steps in made if steps is not None]


def print_scores(sets: dict[str, list[Trace]], settings: MetricSettings) -> None:
    print("| Trace | Count | Match F1 | Grounded |\n|---|---:|---:|---:|")
    for name, traces in sets.items():
        samples = [
            ScoringInput(question=question, world=world, reply=Completion(steps=steps, answer=question.answer))
            for world, question, steps in traces
        ]
        results = score_samples(samples, settings)
        match = f"{fmean(result.match_f1 for result in results):.3f}" if settings.encoder else "-"
        print(f"| {name} | {len(results)} | {match} | {fmean(result.grounded for result in results):.3f} |", flush=True)


def print_diagnoses(sources: list[Planter]) -> None:
    print(f"\n| Planted | Count | {' | '.join(KINDS)} | Right hop | Right decoy |\n|---|{'---:|' * (len(KINDS) + 3)}")
    for kind in KINDS[:-1]:
        made = [(planter, getattr(planter, kind.replace(" ", "_"))()) for planter in sources]
        pairs = [(m, diagnose(planter.world, planter.question, m.steps, m.answer)) for planter, m in made if m]
        shares = [[found.kind == other for _, found in pairs] for other in KINDS]
        shares.append([found.hop == m.hop for m, found in pairs if m.hop])
        shares.append([(found.decoy or "").partition(" in image ")[0] == m.decoy for m, found in pairs if m.decoy])
        print(f"| {kind} | {len(pairs)} | {' | '.join(f'{fmean(share):.1%}' if share else '-' for share in shares)} |")


def print_speed(traces: list[Trace]) -> None:
    print("\n| Domain | Steps a trace | Traces a second, first sight of a world | With the world indexed |")
    print("|---|---:|---:|---:|")
    for domain in sorted({world.domain for world, _, _ in traces}):
        own = [trace for trace in traces if trace[0].domain == domain]
        rates = []
        for _ in range(2):
            start = time.process_time()
            for trace in own:
                ground(*trace)
            rates.append(len(own) / (time.process_time() - start))
        print(f"| {domain} | {fmean(len(steps) for _, _, steps in own):.1f} | {rates[0]:,.0f} | {rates[1]:,.0f} |")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", help="a dataset")
    parser.add_argument("--count", type=int, default=600, help="how many of its questions to use")
    parser.add_argument("--encoder", help='the encoder of Match F1, or "none" to leave it out')
    given = parser.parse_args()
    sources = planters(list(hopweave.open_dataset(given.out).samples()), given.count)
    right, *faulty = ((name, traces_of(name, sources)) for name in TRACES)
    print_speed(right[1])
    free = [(f"reworded, {name}", reworded(name)) for name in ("fresh", "development")]
    print_scores(dict([right, *free, *faulty]), MetricSettings.given(encoder=given.encoder))
    print_diagnoses(sources)


if __name__ == "__main__":
    main()
