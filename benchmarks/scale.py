"""A build of 60,000 photos, beside one a tenth as large and the same jobs without Prefect.

uv run python -m benchmarks.scale SCENE_GRAPHS.json IMAGES FOLDER [--copies N]
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil

import hopweave
from benchmarks.replicas import replicate

COMMAND = str(Path(sys.executable).with_name("hopweave"))


@dataclass
class Run:
    seconds: float
    cpu: float
    orchestration_cpu: float
    peak_mb: dict[str, int]


def measure(*command: object, home: Path) -> Run:
    """Samples the command's processes five times a second. All but the workers count as orchestration."""
    start, cpu, peaks = time.monotonic(), {}, {}
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    environment["PREFECT_HOME"] = str(home)
    with psutil.Popen(list(map(str, command)), env=environment, stdout=subprocess.DEVNULL) as parent:
        while parent.poll() is None:
            with suppress(psutil.Error):
                for process in (parent, *parent.children(recursive=True)):
                    line = " ".join(process.cmdline())
                    role = "worker" if "loky" in line else "server" if "server_process" in line else "driver"
                    cpu[process.pid] = (role if line else cpu[process.pid][0]), sum(process.cpu_times()[:2])
                    peaks[role] = max(peaks.get(role, 0), process.memory_info().rss >> 20)
            time.sleep(0.2)
    if parent.returncode:
        sys.exit(f"{command} failed")
    orchestration = sum(seconds for role, seconds in cpu.values() if role != "worker")
    return Run(time.monotonic() - start, sum(seconds for _, seconds in cpu.values()), orchestration, peaks)


def run_bare(config: str) -> None:
    """The baseline: the same jobs on the same workers, with no server, flow or task."""
    from hopweave.services.pool import Pool
    from hopweave.tasks.domains.photos.pipeline import PhotoPipeline
    from hopweave.tasks.job import Job, Outcome

    pool = Pool(None)

    def run_jobs(jobs: Sequence[Job]) -> list[Outcome]:
        with ThreadPoolExecutor(pool.workers + 1) as threads:
            return list(threads.map(lambda job: pool.call(partial(job.run, job.key())), jobs))

    PhotoPipeline(hopweave.load_settings(config), "natural", run_jobs).build()
    pool.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("graphs", "images", "folder"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--copies", type=int, default=320, help="of each photo, in the large build")
    arguments = parser.parse_args()
    home = arguments.folder / "prefect"
    home.mkdir(parents=True, exist_ok=True)
    measure(COMMAND, "demo", "--out", arguments.folder / "demo", home=home)  # Pays for creating Prefect's database.

    for copies in (arguments.copies // 10, arguments.copies):
        folder = arguments.folder / str(copies)
        replicate(arguments.graphs, arguments.images, copies, folder)
        for out in ("built", "bare"):
            shutil.rmtree(folder / out, ignore_errors=True)
            (folder / f"{out}.toml").write_text(f'out = "{out}"\n[[sources]]\npath = "graphs.json"\nmedia = "images"')
        bare = f"from benchmarks.scale import run_bare; run_bare({str(folder / 'bare.toml')!r})"
        runs = {
            "build": measure(COMMAND, "build", folder / "built.toml", home=home),
            "no change": measure(COMMAND, "build", folder / "built.toml", home=home),
            "no Prefect": measure(sys.executable, "-c", bare, home=home),
        }
        version = hopweave.open_dataset(folder / "built").manifest
        print(f"{version.domains['natural'].funnel[0].entered:,} photos, {version.question_count:,} questions")
        for name, run in runs.items():
            share = run.orchestration_cpu / run.cpu
            times = f"{run.seconds:6.1f} s, CPU {run.cpu:6.1f} s, {share:4.0%} of it orchestration"
            print(f"  {name:<11}{times}; peak MB {run.peak_mb}", flush=True)


if __name__ == "__main__":
    main()
