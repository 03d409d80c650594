"""Simulated results, whose true scores are known."""

import numpy as np

from hopweave.scoring.results import Diagnosis, ReplyScore

STEPS = ["From the text, Ada Voss restored the bench in image 2.", "From image 2, the bench is red."]


def result(id="q", right=True, **fields):
    usual = {
        "model": "small",
        "setting": "both",
        "form": "cot",
        "world_id": id,
        "question": "What colour is the thing that Ada Voss restored?",
        "expected": "red",
        "status": "answered",
        "answer": "red" if right else "blue",
        "exact_match": float(right),
        "token_f1": float(right),
        "items": (1, 0, 0) if right else (0, 1, 1),
    }
    return ReplyScore(id=id, **usual | fields)


def run(skill, worlds=40, seed=0, **fields):
    """Five questions a world, of one to five hops, which get harder with each."""
    generator = np.random.default_rng(seed)
    for number in range(5 * worlds):
        world, hops = number // 5, number % 5 + 1
        right = bool(generator.random() < skill * (1.1 - 0.12 * hops))
        steps = float(np.clip(generator.normal(skill * (0.9 if right else 0.6), 0.2), 0, 1))
        kind = ["evidence localisation", "visual perception", "unclear"][generator.integers(3)]
        yield result(
            f"q{number}",
            right,
            world_id=f"w{world}",
            domain=["natural", "video", "paper"][world % 3],
            mode="t2v" if world % 4 else "v2t",
            hops=hops,
            steps=STEPS[::-1],
            reference_steps=STEPS,
            precision=steps**0.5,
            recall=steps,
            match_f1=steps,
            ordered_match_f1=0.9 * steps,
            grounded=steps,
            diagnosis=None if right else Diagnosis(kind=kind, hop=hops, decoy="bench" if number % 2 else None),
            **fields,
        )
