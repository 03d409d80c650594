"""A comparison takes two routes to things in different photos, and asks how they differ. Its answer is yes or no."""

from hopweave.errors import ItemError
from hopweave.graphs.kinds.leaks import check_passages
from hopweave.graphs.kinds.route import RouteKind, check_route_leaks
from hopweave.graphs.programs.trace import Trace
from hopweave.graphs.routes.comparing import NO, YES
from hopweave.graphs.routes.sights import AREA
from hopweave.records import KindName


class Comparison(RouteKind):
    form = "start follow (start|pick)( follow( resolve)?)+ match"

    def check_path(self, trace: Trace) -> None:
        first, second = trace.given(len(trace.program) - 1)
        if first.image == second.image or any(link.fact.seen_in != "text" for link in trace.links):
            raise ItemError("not cross-modal", "the text must lead to two things in different images")
        if len({link.source.id for link in trace.links}) < len(trace.links):
            raise ItemError("can stop early", "the two routes meet")

    def check_evidence(self, trace: Trace) -> None:
        *way, last = (result.facts for result in trace.results)
        if {fact.id for facts in way for fact in facts} & {fact.id for fact in last}:
            raise ItemError("leak", "a description on the way gives what is compared")

    def check_leaks(self, trace: Trace, question: str) -> None:
        check_route_leaks(trace, question)
        for fact in trace.results[-1].facts:
            if fact.predicate != AREA:
                check_passages(trace.graph, trace.graph.nodes[fact.subject], [str(fact.value)])

    def aliases(self, trace: Trace) -> list[str]:
        return []

    def options(self, trace: Trace) -> list[str]:
        return [YES, NO]

    def asks_for(self, trace: Trace) -> str:
        return f"comparison of {trace.program[-1].attribute}"

    def name(self, trace: Trace) -> KindName:
        return "compare"


KINDS = [Comparison()]
