"""A route goes back and forth between the text and a world's photos, and ends on what is seen in one of them."""

from typing import Literal

from hopweave.domains import Feature
from hopweave.errors import ItemError
from hopweave.graphs import lexicon
from hopweave.graphs.graph import Graph
from hopweave.graphs.kinds.base import Kind
from hopweave.graphs.kinds.leaks import check_passages, check_question, names
from hopweave.graphs.programs.chain import choices
from hopweave.graphs.programs.trace import NAME, Program, Trace
from hopweave.graphs.routes.index import RouteIndex
from hopweave.graphs.routes.sights import COUNT_OF
from hopweave.graphs.sampling.routes import RouteSampler
from hopweave.graphs.words import in_words, indefinite, plural, term, words
from hopweave.records import PHOTO, Description, Fact


class RouteKind(Kind):
    needs = frozenset((Feature.ROUTES,))
    form = "(start|pick)( follow( resolve)?)+ (read|name)"
    sampler = RouteSampler

    def hops(self, program: Program) -> int:
        """A look for what a description points at is a hop too."""
        return sum(operation.op in ("follow", "pick", "resolve") for operation in program)

    def check_path(self, trace: Trace) -> None:
        graph, last, attribute = trace.graph, trace.results[-2].node, self.asks_for(trace)
        if last.image is None or all(link.fact.seen_in != "text" for link in trace.links):
            raise ItemError("not cross-modal", "a route needs a fact from the text, and must end on a pictured thing")
        if trace.program[-1] == NAME and not any(fact.seen_in == "image" for fact in trace.results[-2].facts):
            raise ItemError("not cross-modal", "the text names what it leads to")
        sources = [link.source for link in trace.links]
        if len({node.id for node in (*sources, last)}) <= len(sources):
            raise ItemError("can stop early", "the route comes back to where it has been")
        found = (graph.nodes[fact.object].name for one in trace.results[:-2] for fact in one.facts if fact.object)
        if not {sight.name for sight in trace.program[-2].look}.isdisjoint(found):
            raise ItemError("leak", "an option is what the route has already found in another photo")
        for node in sources:
            shown = [node.name] if attribute == "name" else graph.values(node.id, attribute)
            if node.image is not None and any(lexicon.alike(value, trace.answer) for value in shown):
                raise ItemError("can stop early", f"{node.name} gives the same answer")

    def check_evidence(self, trace: Trace) -> None:
        attribute, last = self.asks_for(trace), trace.results[-2].node
        routes = trace.graph.index(RouteIndex)
        is_told = routes.is_hinted if trace.program[-2].look else routes.is_told
        if attribute == "name" and is_told(last.name, last.image):
            raise ItemError("look not needed", f"the text says which image has the {last.name}")
        if last.type == PHOTO and trace.results[-1].facts != (routes.sights(last).count(attribute[len(COUNT_OF) :]),):
            raise ItemError("doubtful look", f"the boxes do not settle the {attribute}")

    def is_stated(self, graph: Graph, fact: Fact, said: str) -> bool:
        said, thing = words(said), graph.nodes[str(fact.object)]
        points = _describes(said, fact.description) if fact.description else names(said, thing)
        return points and names(said, graph.nodes[fact.subject])

    def check_leaks(self, trace: Trace, question: str) -> None:
        check_route_leaks(trace, question)
        answers, last = (trace.answer, *self.aliases(trace)), trace.results[-2].node
        options = choices(trace.graph, self.asks_for(trace)) or [str(sight.name) for sight in trace.program[-2].look]
        check_question(question, answers, options)
        # Each sentence about a photo has its number, which may be the count by chance.
        if self.name(trace) != "count":
            check_passages(trace.graph, last, answers)
        looks = (link.fact.description.look for link in trace.links if link.fact.description)
        told = (word for look in looks for sight in look for word in (sight.name, sight.value) if word)
        if any(lexicon.alike(word, trace.answer) for word in told):
            raise ItemError("leak", "a description on the way gives the answer")

    def answer_type(self, trace: Trace) -> Literal["text", "number"]:
        return "number" if self.name(trace) == "count" else "text"

    def aliases(self, trace: Trace) -> list[str]:
        if self.name(trace) == "count":
            return [in_words(int(trace.answer))]
        aliases = super().aliases(trace)
        if trace.program[-1] != NAME:
            return aliases
        # A photo's subject may be several of a kind, and an option is offered with its article.
        forms = {trace.answer, lexicon.phrase(trace.answer), *aliases}
        return sorted({*forms, *map(indefinite, forms), plural(trace.answer)} - {trace.answer})

    def could_answer(self, trace: Trace, answer: str) -> bool:
        if options := trace.program[-2].look:
            return any(sight.name == answer for sight in options)
        hop = next(one for one in reversed(trace.program) if one.op == "follow")
        is_typed = trace.program[-1] == NAME and hop.type in lexicon.TYPE_NOUNS
        return not is_typed or lexicon.sense(answer).type == hop.type

    def topic(self, trace: Trace) -> str:
        return "count" if self.name(trace) == "count" else self.asks_for(trace)


KINDS = [RouteKind()]


def check_route_leaks(trace: Trace, question: str) -> None:
    """The question may name neither an entity nor an image that a route has yet to come to."""
    asked, begun = words(question), {trace.results[branch.first].node.image for branch in trace.branches}
    for _, node, _ in trace.links:
        if node.image is None and term(node.name) in asked:
            raise ItemError("leak", f"the question names {node.name}")
        if node.image not in (None, *begun) and f" image {node.image} " in asked:
            raise ItemError("leak", f"the question says to look at image {node.image}")


def _describes(said: str, description: Description) -> bool:
    """Whether a text has every part of a description, in any of its forms."""
    parts: list[tuple[str, ...]] = [(sight.name,) for sight in description.look if sight.name]
    parts += [
        (sight.value, *lexicon.aliases(str(sight.attribute), sight.value)) for sight in description.look if sight.value
    ]
    has_parts = all(any(term(form) in said for form in forms) for forms in parts)
    return has_parts and (description.image is None or f" image {description.image} " in said)
