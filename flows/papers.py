"""The steps of the paper domain: read -> ingest -> dedupe, and then graph -> text -> sample -> filter per round."""

from hopweave.flows.steps import Steps
from hopweave.manifest import TableFile
from hopweave.tasks.domains.papers.dedupe import DedupePapers
from hopweave.tasks.domains.papers.source import IngestPapers, ReadPapers
from hopweave.tasks.domains.papers.stages import BuildPaperGraph, SamplePaperQuestions, WritePaperText
from hopweave.tasks.job import Outcome


class PaperSteps(Steps):
    def items(self) -> dict[str, TableFile]:
        reads = self.run([ReadPapers(*self.scope, name, source) for name, source in self.sources.items()])
        arrivals = tuple(file for read in reads for file in self.ingest(IngestPapers, read, "papers"))
        (deduped,) = self.run([DedupePapers(*self.scope, "all", arrivals)])
        return deduped.tables

    def weave(self, items: dict[str, TableFile], round: int) -> list[Outcome]:
        scope = self.scope
        graphs = self.run(
            [BuildPaperGraph(*scope, f"round{round}/{shard}", file, round) for shard, file in items.items()]
        )
        texts = self.run([WritePaperText(*scope, graph.shard, graph.tables["drafts"]) for graph in graphs])
        samples = self.run([SamplePaperQuestions(*scope, text.shard, text.tables["worlds"], round) for text in texts])
        return self.filter(texts, samples)
