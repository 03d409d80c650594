"""The rewards' speed, how they rank right and faulty completions, and the published one beside crystal-metrics.

uv run --with crystal-metrics==0.2.0 python -m benchmarks.rewards OUT
"""

import argparse
import json
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from math import isclose
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

import pyarrow.compute as pc
import pyarrow.dataset

import hopweave
from benchmarks.planted import Planter
from benchmarks.traces import planters
from hopweave.scoring import rewards
from hopweave.tasks.upkeep.export import export

FAULTS = ["answer alone", "passage pasted", "one step repeated", "several answers", "decoy chain", "question copied"]
GROUP = ["right", "wrong entity", "decoy chain", "shuffled", "padded", "cut short", "one step repeated", "right"]
"""What stands for the eight completions that a model gives to a prompt."""
COLUMNS = ["id", "domain", "form", "answer", "aliases", "answer_type", "answer_items", "reference_steps", "evidence"]

Row = dict[str, Any]
Reply = tuple[list[str], str]


def reply_with(fault: str, planter: Planter) -> Reply | None:
    """Steps and an answer. The answer is right wherever the fault allows, which is the harder case for a reward."""
    answer = planter.question.answer
    if fault == "several answers":
        return planter.right(), f"{answer}, {planter.answer_generation().answer}"
    written = (fact for fact in planter.world.facts if fact.seen_in == "text")
    if fault in ("padded", "passage pasted") and all(fact in planter.chain.values() for fact in written):
        return None  # An open-domain world holds the chain alone.
    steps = getattr(planter, fault.replace(" ", "_"))()
    return steps and (steps, answer)


def as_lines(steps: list[str], answer: str) -> str:
    return "\n".join([*steps, f"Answer: {answer}"])


def as_json(steps: list[str], answer: str) -> str:
    return json.dumps({"reasoning_steps": steps, "answer": answer})


def batch(row: Row, completions: list[str]) -> Row:
    """As TRL gives it. Each copy of the evidence is a string of its own, whose hash is not known yet."""
    columns = {name: [value] * len(completions) for name, value in row.items()}
    columns["evidence"] = [row["evidence"].encode().decode() for _ in completions]
    return columns | {"completions": [[{"role": "assistant", "content": text}] for text in completions]}


def exported(dataset: hopweave.Dataset, ids: list[str]) -> dict[str, Row]:
    with tempfile.TemporaryDirectory() as folder:
        export(dataset, "trl-grpo", Path(folder))
        tables = pyarrow.dataset.dataset(list(map(str, Path(folder).glob("*/metadata.parquet"))))
        return {row["id"]: row for row in tables.to_table(COLUMNS, pc.field("id").isin(ids)).to_pylist()}


def print_speed(samples: list[tuple[Planter, Row]], peer: Any) -> None:
    """Every prompt is given a world id of its own, so that no cache helps beyond a group, as in a large dataset."""
    functions: dict[str, Callable[..., list[float]]] = {
        "Grounded CPR": rewards.grounded_process_reward,
        "Published CPR": rewards.causal_process_reward,
    } | ({"crystal-metrics' CPR": peer.causal_process_reward} if peer else {})
    print(f"| Completions a second | Prompts | Steps a completion | {' | '.join(functions)} |")
    print(f"|---|{'---:|' * (len(functions) + 2)}")
    for domain in sorted({row["domain"] for _, row in samples}):
        seconds, steps = defaultdict[str, float](float), []
        for planter, row in (sample for sample in samples if sample[1]["domain"] == domain):
            replies = [reply_with(fault, planter) or (planter.right(), "none") for fault in GROUP]
            steps += [len(reply[0]) for reply in replies]
            unseen = row | {"evidence": row["evidence"].replace(planter.world.id, f"world of {row['id']}")}
            for name, function in functions.items():
                given = batch(unseen, [as_json(*reply) for reply in replies])
                start = time.thread_time()
                function(**given)
                seconds[name] += time.thread_time() - start
        rates = " | ".join(f"{len(steps) / spent:,.0f}" for spent in seconds.values())
        print(f"| {domain} | {len(steps) // len(GROUP)} | {fmean(steps):.1f} | {rates} |", flush=True)


def print_ranking(samples: list[tuple[Planter, Row]]) -> None:
    functions = rewards.causal_process_reward, rewards.grounded_process_reward
    print("\n| Completion | Count | Published CPR | Below the right one | Grounded CPR | Below the right one |")
    print("|---|---:|---:|---:|---:|---:|")
    for fault in ("right", *FAULTS, "wrong entity", "shuffled"):
        pairs = [
            batch(row, [as_lines(*reply), as_lines(planter.right(), row["answer"])])
            for planter, row in samples
            if (reply := reply_with(fault, planter))
        ]
        if not pairs:
            continue
        cells = []
        for function in functions:
            paid = [function(**pair) for pair in pairs]
            cells += [f"{fmean(one for one, _ in paid):.3f}", f"{fmean(one < right for one, right in paid):.1%}"]
        print(f"| {fault} | {len(pairs)} | {' | '.join(cells)} |", flush=True)


def print_agreement(samples: list[tuple[Planter, Row]], peer: Any) -> None:
    """Every kind of trace, with the right answer and with that of another question on the same world."""
    outcomes, examples = Counter[str](), {}
    for planter, row in samples:
        traces = [reply[0] for fault in dict.fromkeys(GROUP + FAULTS) if (reply := reply_with(fault, planter))]
        for answer in (row["answer"], planter.answer_generation().answer):
            texts = [as_json(steps, answer) for steps in traces]
            given = batch(row, texts)
            theirs = peer.causal_process_reward(**given)
            right = rewards.accuracy_reward(**given)[0]
            for text, ours, other in zip(texts, rewards.causal_process_reward(**given), theirs, strict=True):
                if isclose(ours, other, abs_tol=1e-12):
                    outcome = "equal"
                elif not peer.parse_reasoning_steps(text)[0]:
                    outcome = "it cannot read JSON with a brace in a step"
                elif peer.check_answer_match(answer, row["answer"]) == right:
                    outcome = "differ otherwise"
                else:
                    outcome = "it refuses an answer that is right" if right else "it passes an answer that is wrong"
                outcomes[outcome] += 1
                examples.setdefault(outcome, {})[f"{answer} for {row['answer']}"] = None
    print("\n| Beside crystal-metrics | Completions | Such as |\n|---|---:|---|")
    for outcome, count in outcomes.most_common():
        print(f"| {outcome} | {count:,} | {'; '.join([*examples[outcome]][:6] * ('an answer' in outcome))} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", help="a dataset")
    parser.add_argument("--count", type=int, default=450, help="how many of its questions to use")
    given = parser.parse_args()
    try:
        from crystal_metrics import rewards as peer
    except ImportError:
        peer = None
    dataset = hopweave.open_dataset(given.out)
    sources = planters([sample for sample in dataset.samples() if sample[1].steps], given.count)
    rows = exported(dataset, [planter.question.id for planter in sources])
    samples = [(planter, rows[planter.question.id]) for planter in Random(0).sample(sources, len(sources))]
    print_speed(samples, peer)
    print_ranking(samples)
    if peer:
        print_agreement(samples, peer)
    else:
        print("\ncrystal-metrics is not installed, so the comparison is left out.")


if __name__ == "__main__":
    main()
