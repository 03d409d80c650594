"""A program written against the release, which uses all of its public interface.

The release ran it to record `results.json`. Each part notes what it has used, and the results that must not change.
"""

import json
import os
import pkgutil
import re
import shlex
import signal
import subprocess
import tomllib
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx
import polars as pl

import hopweave
from hopweave.scoring import Completion, Sample
from hopweave.scoring.rewards import Reward, causal_process_reward
from tests.builds import COMMAND
from tests.panels import CHAINS, ENCODER, write_benchmark
from tests.release.interface import released
from tests.release.project import plain

RESULTS = Path(__file__).with_name("results.json")
EVERY_SETTING = Path(__file__).with_name("every-setting.toml")
METRICS = "--normalisation crit --threshold 0.4 --alpha 0.2 --order kendall --matching optimal"
CAPS = "--concurrency 2 --cap-dollars 100 --cap-tokens 1000000"


class Session:
    """The program reaches Hopweave through this, so that a test can tell what it has used."""

    def __init__(self, project):
        self.project, self.interface = project, released()
        self.used, self.results = set(), {}

    def keep(self, label, result):
        text = json.dumps(plain(result)).replace(self.project.server.url, "SERVER")
        self.results.setdefault(label, []).append(json.loads(text.replace(str(self.project.folder), "FOLDER")))
        return result

    def call(self, name, /, *positional, **arguments):
        """Calls a function, a class or a method with each argument by name, but for a method's instance."""
        self.used |= {name, *(f"{name}({argument})" for argument in arguments)}
        return pkgutil.resolve_name(name)(*positional, **arguments)

    def check(self, name, /, *positional, **arguments):
        return self.keep(name, self.call(name, *positional, **arguments))

    def copy(self, name, record, varying=()):
        """Reads every attribute of a record, and makes an equal one from its fields."""
        described = self.interface["names"][name]
        assert isinstance(record, pkgutil.resolve_name(name))
        values = {attribute: getattr(record, attribute) for attribute in described["attributes"]}
        self.used |= {f"{name}.{attribute}" for attribute in values}
        again = self.call(name, **{field: values[field] for field in described["parameters"]})
        assert all(getattr(again, field) == values[field] for field in described["parameters"])
        self.keep(name, {attribute: value for attribute, value in values.items() if attribute not in varying})

    def words(self, line):
        words = shlex.split(line)
        command = next((name for name in (" ".join(words[:2]), words[0]) if name in self.interface["commands"]), "")
        self.used |= {f"hopweave {command}", *(f"hopweave {command} {word}" for word in words if word[:2] == "--")}
        return words

    def run(self, line):
        return self.project.run(*self.words(line))

    def json(self, line, varying=()):
        """Runs a command with --json, and keeps what it prints."""
        text = self.run(f"{line} --json")
        self.keep(line, json.loads(text, object_hook=lambda row: {key: row[key] for key in row if key not in varying}))

    def files(self, folder):
        """Keeps the names of the files in a folder, but for a reply cache's, which hold the time."""
        root = self.project.folder / folder
        names = (file.relative_to(root).as_posix() for file in root.rglob("*") if file.is_file())
        self.keep(folder, {name: True for name in names if not name.startswith("replies/")})

    @contextmanager
    def start(self, line, ready, **environment):
        """Runs a command that serves until it is stopped, and gives the address that it prints."""
        options = {"cwd": self.project.folder, "env": os.environ | environment, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([COMMAND, *self.words(line)], **options) as process:
            try:
                printed = ""
                while ready not in printed:
                    printed += (line := process.stdout.readline())
                    assert line, f"the command ended after printing {printed!r}"
                yield re.search(r"http://127\.0\.0\.1:\d+", printed)[0]
            finally:
                process.send_signal(signal.SIGINT)
                process.communicate()


def some_samples(dataset):
    """One for each domain, mode and last operation."""
    proven = (sample for sample in dataset.samples() if sample[1].program)
    return list({(one.domain, one.mode, one.program[-1].op): (world, one) for world, one in proven}.values())


def reply_to(question, right):
    """The question's own steps and answer, or the steps less one and a wrong answer."""
    steps = [step.text for step in question.steps]
    return "\n".join([*(steps if right else steps[1:]), f"Answer: {question.answer if right else 'mauve'}"])


def records(session):
    dataset = session.call("hopweave.open_dataset", out=session.project.folder / "domains", version=2)
    session.copy("hopweave.Dataset", dataset, varying=["store", "manifest"])
    for table in ("worlds", "questions", "rejects", "documents", "images"):
        session.keep(table, session.call(f"hopweave.Dataset.{table}", dataset, columns=["id"]).head().to_dicts())
    world, question = next(session.call("hopweave.Dataset.samples", dataset))
    session.keep("shards", [list(map(len, shard)) for shard in session.call("hopweave.Dataset.shards", dataset)])
    session.keep("entries", session.call("hopweave.Dataset.entries", dataset, domain="encyclopedia")[0])
    session.keep("image", len(session.call("hopweave.Dataset.image", dataset, image=world.images[0])))
    session.keep("history", [manifest.id for manifest in session.call("hopweave.Dataset.history", dataset)])
    session.check("hopweave.Dataset.missing_images", dataset)
    looks = [operation for _, one in dataset.samples() for operation in one.program if operation.look]
    examples = {
        "World": world,
        "Image": world.images[0],
        "Passage": world.passages[0],
        "Node": world.nodes[0],
        "Fact": world.facts[0],
        "Question": question,
        "Step": question.steps[0],
        "Vote": next(vote for _, one in dataset.samples() for vote in one.votes),
        "Operation": looks[0],
        "Sight": looks[0].look[0],
        "Reject": hopweave.Reject(**dataset.rejects().row(0, named=True)),
        "Document": hopweave.Document(**dataset.documents().row(0, named=True)),
        "Manifest": dataset.manifest,
    }
    for name, record in examples.items():
        session.copy(f"hopweave.{name}", record)
    for name in ("HopweaveError", "BuildError", "DatasetError", "SettingsError", "SourceError"):
        assert isinstance(session.call(f"hopweave.{name}"), hopweave.HopweaveError)
    for function, argument in (hopweave.open_dataset, "nowhere"), (hopweave.load_settings, "nowhere.toml"):
        try:
            function(session.project.folder / argument)
        except hopweave.HopweaveError as error:
            session.keep(
                "errors", [isinstance(error, hopweave.DatasetError), isinstance(error, hopweave.SettingsError)]
            )


def scoring(session):
    api, samples = "hopweave.scoring", []
    for world, question in some_samples(session.project.open("domains")):
        key = session.call(f"{api}.Key.of", question=question)
        for right in (True, False):
            reply = session.check(f"{api}.parse", text=reply_to(question, right), bare=True)
            session.check(f"{api}.is_right", answer=reply.answer, key=key, normalisation="hopweave")
            session.check(f"{api}.token_f1", answer=reply.answer, key=key, normalisation="crit")
            trace = {"world": world, "question": question, "steps": reply.steps}
            grounding = session.check(f"{api}.grounded.ground", **trace)
            diagnosis = session.call(f"{api}.grounded.diagnose", **trace, answer=reply.answer)
            session.keep("diagnosis", [diagnosis.kind, diagnosis.hop, diagnosis.decoy])
            samples.append(Sample(model=f"right: {right}", question=question, world=world, reply=reply))
        session.check(f"{api}.curriculum.difficulty", world=world, question=question)
    settings = session.call(f"{api}.MetricSettings.given", encoder="none", alpha=0.2)
    results = session.call(f"{api}.score_samples", samples=samples, settings=settings)
    session.check(f"{api}.mean_scores", results=results)
    session.copy(f"{api}.Key", key)
    session.copy(f"{api}.Completion", Completion(["A step."], "red"))
    session.copy(f"{api}.Sample", samples[0], varying=["world"])
    session.copy(f"{api}.MetricSettings", settings)
    session.copy(f"{api}.Diagnosis", diagnosis, varying=["detail"])
    session.copy(f"{api}.Result", results[0])
    session.copy(f"{api}.results.Result", results[0])
    session.copy(f"{api}.grounded.Grounding", grounding)
    # A pair with an empty side needs no encoder. The commands match steps with one.
    (scores,) = session.call(f"{api}.score_steps", traces=[([], ["A step."])], settings=None)
    session.copy(f"{api}.StepScores", scores)

    report, file = "hopweave.exports.report", session.project.folder / "report.html"
    summary = session.call(f"{report}.write_report", results=results, about={"split": "test"}, file=file)
    assert session.call(f"{report}.read_summary", file=file).questions == summary.questions
    session.copy(f"{report}.Summary", summary, varying=["runs", "differences"])
    session.keep("report", [{name: score.value for name, score in run.scores.items()} for run in summary.runs])
    session.keep("old report", session.call(f"{report}.read_summary", file=file.with_name("evaluation")).questions)


def rewards(session):
    api = "hopweave.scoring.rewards"
    # The rows are those of the release's own export, as a training run that is under way would hold them.
    rows = json.loads((session.project.folder / "grpo.json").read_text(encoding="utf-8"))
    rows = [row for row in rows for _ in range(2)]
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    completions = [
        "\n".join([*row["reference_steps"][number % 2 :], f"Answer: {'mauve' if number % 4 == 1 else row['answer']}"])
        for number, row in enumerate(rows)
    ]
    for name in ("format", "accuracy", "additive", "causal_process", "grounded_process"):
        session.check(f"{api}.{name}_reward", completions=completions, **columns)
    verl = {"data_source": "hopweave", "solution_str": completions[1], "ground_truth": rows[1]["answer"]}
    session.check(f"{api}.compute_score", **verl, extra_info=rows[1], reward="additive")
    session.used.add(f"{api}.Reward")
    process: Reward = causal_process_reward

    name = "hopweave.scoring.curriculum.Curriculum"
    curriculum = session.call(name, warm_up=0.5, process=process, seed=1)
    session.copy(name, curriculum, varying=["process", "rewards"])
    session.check(f"{name}.order", curriculum, difficulties=columns["difficulty"], length=10)
    for step in (0, 9):
        state = SimpleNamespace(global_step=step, max_steps=10)
        session.check(f"{name}.phase", curriculum, trainer_state=state)
        for method in ("warm_up_reward", "process_reward"):
            session.check(f"{name}.{method}", curriculum, completions=completions, trainer_state=state, **columns)


def keys_in(table, prefix=""):
    """The dotted names of a table's keys, and of those of the tables within it."""
    for key, value in table.items():
        yield prefix + key
        for inner in value if isinstance(value, list) else [value]:
            if isinstance(inner, dict):
                yield from keys_in(inner, f"{prefix}{key}.")


def write_every_setting(project, *without):
    lines = EVERY_SETTING.read_text(encoding="utf-8").replace("SERVER", project.server.url).splitlines()
    file = project.folder / "everything.toml"
    file.write_text("\n".join(line for line in lines if line.partition(" =")[0] not in without))
    (project.folder / "prompts").mkdir(exist_ok=True)
    (project.folder / "paintings/groups.tsv").write_text("".join(f"Opus {n}\tworks\n" for n in range(10, 26)))
    return file


def settings(session):
    file = write_every_setting(session.project)
    written = tomllib.loads(file.read_text())
    (price,) = written["models"]["prices"].values()
    session.used |= {f"setting {key}" for key in (*keys_in(written), *keys_in(price, "models.prices."))}
    every = session.call("hopweave.load_settings", file=file)
    session.keep("every setting", every.model_dump(mode="json"))
    session.keep("defaults", hopweave.Settings(sources=[hopweave.SourceSettings(path="x")]).model_dump(mode="json"))
    session.copy("hopweave.Settings", every, varying=[*written, "model_names"])
    session.keep("models", sorted(every.model_names))
    session.copy("hopweave.SourceSettings", every.sources[-1])
    session.check("hopweave.Settings.is_open", every, domain="encyclopedia")
    session.keep("annotators", list(session.call("hopweave.Settings.annotators", every, domain="natural")))
    session.check("hopweave.Settings.values_of", every, "seed", "questions.hops")
    session.check("hopweave.SourceSettings.values_of", every.sources[0], "format")


def builds(session):
    """The encoder of videos needs torch, and the cluster a scheduler, so those two settings are only read."""
    project = session.project
    file = write_every_setting(project, "encoder", "address", "cap_dollars")
    report = session.call("hopweave.build", settings=file, domains=["paper"], accept=["paper"])
    session.copy("hopweave.BuildReport", report, ["version", "tasks_run", "tasks_cached", "spent", "review_export"])
    assert "Question" in session.run("build corpus.toml --preview 1 --domain natural")
    session.run("build everything.toml --estimate")
    session.run("build everything.toml --domain video --accept video --verbose")
    session.run("backfill everything.toml --domain natural --domain encyclopedia --accept natural --verbose")
    session.keep("questions", project.open("everything").questions(["id", "question", "answer"]).sort("id").to_dicts())
    session.run("init mine.toml")
    assert hopweave.load_settings(project.folder / "mine.toml").sources
    session.run("demo --out demo")
    session.keep("demo", sorted(project.open("demo").manifest.domains))


def upkeep(session):
    assert session.run("--version").startswith("hopweave ")
    session.json("status domains --version 1")
    session.json("audit corpus --version 1")
    session.json("versions compare domains 1 2")
    session.run("versions pin domains 1")
    session.json("versions list domains")
    session.run("versions unpin domains 1")
    session.run("review export domains --to sheets --size 3 --reviewer other --version 1")
    session.files("sheets")
    session.json("review import domains domains.csv --reviewer other --keep-unknown")
    session.json("review status domains --version 2")
    session.run("versions rollback domains 1")
    session.json("versions list domains", varying=["id", "created"])
    session.json("clean domains --keep 1 --dry-run --replies --verdicts", varying=["files", "bytes"])
    session.run("clean domains --keep 1")
    session.json("audit domains")


def exports(session):
    chosen = "--split test --domain natural --version 2"
    for format in session.interface["formats"]:
        session.run(f"export corpus --format {format} --to {format} {chosen}")
        session.files(format)
    session.run("export domains --to verified --format trl-sft --verified --form both --order curriculum")
    files = sorted((session.project.folder / "verified").rglob("*.parquet"))
    session.keep("verified", [pl.read_parquet(file)["id"].to_list() for file in files])

    search = "--method fusion --using bm25,dense --depth 20 --rounds 2 --image-encoder siglip --cache vectors"
    session.run(f"retrieve corpus --to fused.run {search} --encoder {ENCODER} {chosen}")
    session.run("retrieve corpus --to bm25.run")
    session.json(f"score bm25.run --references corpus --k 5,10 {chosen}")


def evaluation(session):
    project = session.project
    samples = project.open("corpus").samples()
    rows = [{"id": one.id, "completion": reply_to(one, number % 2)} for number, (_, one) in enumerate(samples)]
    (project.folder / "replies.json").write_text(json.dumps(rows))
    chosen = "--split test --domain natural --version 2"
    session.json(f"score replies.json --references corpus {chosen} --encoder {ENCODER} {METRICS} --report scored.html")

    (project.folder / "prices.toml").write_text(
        '[[sources]]\npath = "x"\n[models.prices]\ncandidate = { input = 1, output = 1 }'
    )
    ask = f"--model candidate --api-base {project.server.url} --encoder none {METRICS}"
    limits = f"--limit 2 --max-tokens 64 --temperature 0.5 {CAPS} --config prices.toml --verbose"
    session.run("retrieve corpus --to bm25.run")
    shown = "--setting text-only --retrieved bm25.run --top-k 3 --form both --verified"
    session.run(f"eval corpus --to asked {ask} {limits} {shown} {chosen}")
    session.files("asked")
    session.json("mix evaluation --metric token_f1 --model candidate --setting text-only")

    benchmark = write_benchmark(project.folder / "benchmark")
    session.run(f"eval benchmark --media {benchmark} --to others {ask} --limit 2")
    panel = " ".join(f"--model {name}" for name in list(CHAINS)[:3])
    panel += f" --validator checker --api-base {project.server.url} --allow-fewer --support 2 --threshold 0.45"
    (project.folder / "prompts").mkdir()
    line = f"delphi benchmark --to references {panel} --encoder {ENCODER} --media {benchmark} --split test --limit 2"
    line += " --reviewers 2 --prompts prompts --max-tokens 512 --concurrency 2 --cap-tokens 1000000 --verbose"
    session.run(line)
    session.keep("references", project.open("references").questions(["question", "steps"]).to_dicts())
    # These models have no known price, so a cap in dollars holds only with the cap in tokens.
    session.run(f"{line} --cap-dollars 100")


def training(session):
    """Training needs torch. Both recipes take every flag, and get as far as the dataset's missing version."""
    shared = "--to trained --preset cpu --model tiny --domain natural --version 9 --general general.jsonl"
    shared += " --general-share 0.2 --steps 2 --batch-size 2 --learning-rate 0.001 --rank 4 --image-size 64 --seed 1"
    shared += " --trainer weight_decay=0.01"
    own = {"sft": "--form cot", "grpo": "--reward additive --warm-up 0.5 --generations 2 --max-tokens 32"}
    for recipe, flags in own.items():
        status, _, errors = session.project.attempt(*session.words(f"train {recipe} domains {shared} {flags}"))
        assert "version 9" in errors
        session.keep(recipe, status)


def viewer(session):
    project = session.project
    samples = some_samples(project.open("domains"))
    session.run(f"view domains --sample {samples[0][1].id} --to sample.html --version 2 --browser")
    assert samples[0][1].id in (project.folder / "sample.html").read_text(encoding="utf-8")
    with (
        session.start("view domains --review --reviewer other --port 0 --no-browser", "Ctrl-C") as address,
        httpx.Client(base_url=address, headers={"Origin": address}, timeout=120, trust_env=False) as client,
    ):

        def get(route, **query):
            session.used.add(f"GET {route}")
            return client.get(route, params=query).raise_for_status()

        def keep(route, **query):
            return session.keep(route, get(route, **query).json())

        assert "<html" in get("/").text
        keep("/api/dataset")
        keep("/api/questions", text="the", offset=1, domain="natural", split="train", mode="t2v", verified=False)
        keep("/api/questions", hops=2)
        keep("/api/rejects", text="", offset=0, domain="video", stage="review", unit="question", reason="not valid")
        for domain in project.open("domains").manifest.domains:
            keep("/api/figures", id=domain)
            keep("/api/cheats", id=domain)
        for world, question in samples:
            keep("/api/sample", id=question.id)
            shown = keep("/api/evidence", id=question.id)
            assert get("/api/image", id=question.id, number=1).content == project.open("domains").image(world.images[0])
        keep("/api/queue", reviewer="other")
        verdict = {"question_id": question.id, "content": shown["content"], "reviewer": "other", "via": "page"}
        verdict |= {"valid": True, "unambiguous": True, "cross_modal": True, "created": "2026-01-01T00:00:00Z"}
        client.post("/api/verdicts", json=verdict).raise_for_status()
        session.used.add("POST /api/verdicts")
    session.json("review status domains")


def deployments(session):
    project = session.project
    printed = session.run("deploy corpus.toml --name release")
    session.keep("deployed", re.findall(r"hopweave-\w+/release-\w+", printed))
    # Deployments that the release registered name these flows, and give them these parameters.
    for flow in ("refresh", "backfill"):
        config = str(project.folder / "corpus.toml")
        report = session.call(f"hopweave.deployments.entrypoints.{flow}", config=config, domains=["natural"], accept=[])
        session.keep(flow, report.result().failures if hasattr(report, "result") else report.failures)
    home = str(project.folder / "prefect")
    with session.start("serve corpus.toml --name release --port 0", "Ctrl-C", PREFECT_HOME=home) as address:
        found = httpx.post(f"{address}/api/deployments/filter", timeout=120, trust_env=False).raise_for_status().json()
    session.keep("served", {one["name"]: {key: one[key] for key in ("entrypoint", "parameters")} for one in found})


QUICK = (records, scoring, rewards, settings, upkeep, training)
PARTS = (*QUICK, builds, exports, evaluation, viewer, deployments)
