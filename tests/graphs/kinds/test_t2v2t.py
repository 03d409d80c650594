"""The kind that the architecture page adds. Nothing outside its own two modules knows of it."""

import json
import random
from collections import Counter

import pytest
from PIL import Image

import hopweave
from hopweave.errors import ItemError
from hopweave.exports.viewer.samples import evidence
from hopweave.graphs.graph import Graph
from hopweave.graphs.kinds.t2v2t import TextToImageToText
from hopweave.graphs.programs.trace import NAME
from hopweave.graphs.proof.prove import graphs_of
from hopweave.graphs.sampling.walks import Walker
from hopweave.scoring.grounded import ground
from hopweave.tasks.upkeep.audit_report import audit_dataset
from hopweave.tasks.upkeep.export import export
from tests.builds import settings_for, write_gallery
from tests.galleries import entry, follow, keep, painting, random_album, random_gallery, start
from tests.graphs.kinds.brute_modes import Brute
from tests.proofs import prove_draft

BY, HELD = "was painted by", "is held by"
PROGRAM = start("Museum1"), follow(f"~{HELD}"), keep("depicts", "dog"), follow(BY), NAME


def gallery(**changed):
    entries = {
        "a": painting("A", ["dog"], (BY, "Artist1"), (HELD, "Museum1")),
        "b": painting("B", ["no dog"], (BY, "Artist2"), (HELD, "Museum1")),
        "c": painting("C", ["dog"], (BY, "Artist3"), (HELD, "Museum2")),
        "d": painting("D", ["no dog"], (BY, "Artist4"), (HELD, "Museum2")),
    }
    return Graph((entries | changed).values())


def test_the_look_decides_whom_the_text_leads_to():
    assert prove_draft(gallery(), PROGRAM) == (("Artist1",), 0.5)
    swapped = gallery(
        a=painting("A", ["no dog"], (BY, "Artist1"), (HELD, "Museum1")),
        b=painting("B", ["dog"], (BY, "Artist2"), (HELD, "Museum1")),
    )
    assert prove_draft(swapped, PROGRAM) == (("Artist2",), 0.5)


@pytest.mark.parametrize(
    ("reason", "changed"),
    [
        ("not unique", {"b": painting("B", ["dog"], (BY, "Artist2"), (HELD, "Museum1"))}),
        ("unknown for a member", {"b": painting("B", ["cat"], (BY, "Artist2"), (HELD, "Museum1"))}),
        ("look not needed", {"b": painting("B", ["no dog"], (BY, "Artist1"), (HELD, "Museum1"))}),
        ("look not needed", {"b": painting("B", ["no dog"], (HELD, "Museum1"))}),
        ("look not needed", {"b": painting("B", ["no dog"], (BY, "Artist2"), (BY, "Artist5"), (HELD, "Museum1"))}),
        ("hop can be skipped", {"e": entry("E", [("Museum1", BY, "Artist1")])}),
        ("hop can be skipped", {"c": painting("C", ["dog"], (BY, "Artist1"), (HELD, "Museum2"))}),
        ("hop can be skipped", {key: painting(key, ["dog"], (BY, "Artist1"), (HELD, f"Museum{key}")) for key in "ef"}),
    ],
)
def test_its_operations_bring_their_own_proof(reason, changed):
    with pytest.raises(ItemError) as caught:
        prove_draft(gallery(**changed), PROGRAM)
    assert caught.value.reason == reason


def brute_force(brute, program):
    """The answer, and its largest share when the way to the set, the set, the look or a later hop is forgotten."""
    place = next(index for index, step in enumerate(program) if step.op == "filter")
    (head, *lead, hop), (sight,), onward = program[:place], program[place].look, program[place + 1 : -1]

    def anywhere(step):
        return [id for id, node in brute.nodes.items() if step.type in (None, node.type)]

    def members(holder):
        return brute.ends([holder], [follow("~" * hop.inverse + hop.predicate)])

    def is_single(id):
        return all(len(brute.ends([id], onward[:count])) == 1 for count in range(1, len(onward) + 1))

    def answers(holder):
        verdicts = {id: brute.has(id, sight) for id in members(holder)}
        kept = [id for id in verdicts if verdicts[id]]
        is_clear = len(verdicts) > 1 and None not in verdicts.values() and len(kept) == 1 and is_single(kept[0])
        return brute.ends(kept, onward) if is_clear else []

    (holder,) = brute.ends([head.node], lead)
    (answer,) = answers(holder)
    fitting = {id for one in brute.nodes for id in members(one) if brute.has(id, sight)}
    ways = [brute.ends(members(holder), onward), brute.ends(fitting, onward)]
    ways += [brute.ends(anywhere(step), onward[done:]) for done, step in enumerate(onward, 1)]
    guesses = [list(picks) for reached in ways for picks in (reached, set(reached))]
    guesses.append([brute.ends([id], onward)[0] for id in members(holder) if is_single(id)])
    for done, step in enumerate([head, *lead]):
        holders = brute.ends(anywhere(step), lead[done:])
        guesses += [[id for one in picks for id in answers(one)] for picks in (holders, set(holders))]
    return brute.nodes[answer].name, max(picks.count(answer) / len(picks) for picks in guesses)


@pytest.mark.parametrize("make", [random_gallery, random_album])
def test_the_proof_agrees_with_brute_force(make):
    outcomes = Counter()
    for seed in range(6):
        entries, rng = make(seed, 16), random.Random(seed)
        graph, brute = Graph(entries), Brute(entries)
        things = [thing for picture in graph.pictures for thing in picture.things if thing.id in graph.mentioned]
        drafts = [one for thing in things for one in TextToImageToText().draft(Walker(graph, seed), thing, rng)]
        for program in drafts:
            try:
                (answer,), rate = prove_draft(graph, program)
            except ItemError as error:
                if "of guesses" in error.detail:
                    assert brute_force(brute, program)[1] > 0.5
                    outcomes["guessable"] += 1
            else:
                assert brute_force(brute, program) == (answer, pytest.approx(rate))
                outcomes["proven"] += 1
    assert set(outcomes) == {"guessable", "proven"}


def write_museums(folder):
    """Six museums with two paintings each, of which one shows a dog and the other is known not to."""
    rows = ["title,artist,museum,image,depicts,lacks"]
    for n in range(12):
        Image.frombytes("L", (8, 8), random.Random(n).randbytes(64)).resize((64, 64)).save(folder / f"{n}.png")
        shown, lacking = ("dog", "horse") if n % 2 else ("horse", "dog")
        rows.append(f"Opus {n + 10},Master {'BCDEFGHJKLMN'[n]},Gallery {'PQRSTU'[n // 2]},{n}.png,{shown},{lacking}")
    (folder / "works.csv").write_text("\n".join(rows))
    layout = {"kind": "painting", "split": "train", "fields": {"artist": "artist", "museum": "museum"}}
    return {"domain": "encyclopedia", "path": str(folder / "works.csv"), **layout}


def test_it_is_proved_audited_scored_shown_and_exported_in_two_domains(prefect_server, tmp_path):
    photos = {"path": str(write_gallery(tmp_path / "photos", range(60))), "split": "train"}
    wanted = {"open_domain": True, "modes": {"t2v2t": 1}}
    report = hopweave.build(settings_for(tmp_path / "out", photos, write_museums(tmp_path), questions=wanted))
    dataset = hopweave.open_dataset(report.out)

    audited = audit_dataset(dataset)
    assert audited.passed
    assert {domain: list(audit.modes) for domain, audit in audited.domains.items()} == {
        "natural": ["t2v2t"],
        "encyclopedia": ["t2v2t"],
    }
    graph_of = graphs_of(dataset.entries)
    for world, question in dataset.samples():
        steps = [step.text for step in question.steps]
        assert ground(world, question, steps).score == 1 > ground(world, question, steps[:-1]).score
        shown = evidence(world, question, graph_of)
        assert shown["proof"] == {"status": "proven", "guess_rate": question.guess_rate}
        assert [stop.label for stop in shown["diagram"].stops if not stop.decoy][-1] == question.answer

    export(dataset, "jsonl", tmp_path / "exported")
    exported = "".join(file.read_text() for file in (tmp_path / "exported").rglob("*.jsonl"))
    assert all(json.dumps(id) in exported for id in dataset.questions()["id"])
