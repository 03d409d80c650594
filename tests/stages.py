"""The stages' plain functions, each given a log of its own. They return their results, and then their rejects."""

from hopweave.tasks.domains.papers import graph as paper_graph
from hopweave.tasks.domains.photos import corpus, graph
from hopweave.tasks.questions import ask as asking
from hopweave.tasks.questions import filter, sample, text
from hopweave.tasks.stage_log import StageLog


def _logged(function, stage, place, domain="natural"):
    """The log is the function's argument number `place`."""

    def call(*arguments):
        log = StageLog(domain, stage)
        result = function(*arguments[:place], log, *arguments[place:])
        return *(result if isinstance(result, tuple) else [result]), log.rejects

    return call


build_worlds = _logged(graph.build_worlds, "graph", 3)
weave_corpus = _logged(corpus.weave_corpus, "graph", 2)
build_drafts = _logged(paper_graph.build_drafts, "graph", 5, "paper")
write_text = _logged(text.write_text, "text", 2)
sample_questions = _logged(sample.sample_questions, "sample", 2)
filter_questions = _logged(filter.filter_questions, "filter", 3)
ask = _logged(asking.ask, "ask", 3, "encyclopedia")
