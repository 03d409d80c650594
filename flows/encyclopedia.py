"""The encyclopedia domain: read -> ingest -> choose -> graph, and then the steps of any corpus."""

from hopweave.flows.corpus import CorpusSteps
from hopweave.manifest import TableFile
from hopweave.tasks.domains.encyclopedia.source import IngestArticles, ReadArticles
from hopweave.tasks.domains.encyclopedia.stages import BuildEntries, ChooseArticles


class EncyclopediaSteps(CorpusSteps):
    def entries(self) -> list[TableFile]:
        reads = self.run([ReadArticles(*self.scope, name, source) for name, source in self.sources.items()])
        arrivals = tuple(file for read in reads for file in self.ingest(IngestArticles, read, "articles"))
        (chosen,) = self.run([ChooseArticles(*self.scope, "all", arrivals)])
        (built,) = self.run([BuildEntries(*self.scope, "all", tuple(chosen.tables.values()))])
        return list(built.tables.values())
