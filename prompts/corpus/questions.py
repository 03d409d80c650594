"""This module builds the sentences of a question that uses no image numbers.

A description grows only at its end, so each clause can attach to just one noun. Where the next clause would have to
hold a long description in its middle, the sentence ends and the next one refers back to it.
"""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from hopweave.errors import ItemError
from hopweave.graphs.graph import Link
from hopweave.graphs.programs.trace import Branch, Trace
from hopweave.graphs.words import indefinite
from hopweave.prompts.corpus.phrases import DATA, Clause, clause_of, is_invented, name_of, shown
from hopweave.prompts.grammar.names import ENTITY_NOUNS
from hopweave.prompts.grammar.vocabulary import load, pools
from hopweave.records import Operation, Split

POOLS = {
    name: pools(templates)
    for table in (load("questions")["reads"], DATA["leads"], DATA["asks"], DATA["looks"])
    for name, templates in table.items()
}
_MOST_CLAUSES = 2
_THING = "thing"


class QuestionDraft:
    """The sentences so far, and the description that is being built."""

    def __init__(self, trace: Trace, split: Split, rng: Random) -> None:
        self._trace, self._split, self._rng = trace, split, rng
        self._sentences: list[str] = []
        self._nouns: list[str] = []
        """The nouns of the description, innermost first. It has none if it is a name or refers back."""
        self._within = ""
        """Set while the description is of a photo, in which the next hop has to find its source."""
        self._last = ""
        """The noun that the sentence before was about, and that this one refers back to."""
        self.phrase = ""

    def up_to_last_hop(self) -> Clause:
        """Describes where a program's one branch leads before its last hop, and gives the clause of that hop."""
        (branch,) = self._trace.branches
        path = self._trace.path(branch.last, self._trace.ends(branch)[0])
        clauses = self.clauses(branch.hops, path)
        self.begin(branch, path, clauses[0])
        return self.extend_to_last(clauses)

    def extend_to_last(self, clauses: list[Clause]) -> Clause:
        """Adds all of the clauses but the last, which it makes room for and gives back."""
        for clause in clauses[:-1]:
            self.extend(clause)
        self.make_room(clauses[-1])
        return clauses[-1]

    def say_set(self, final: Clause) -> None:
        """Ends the sentence on everything that the last hop leads to."""
        every = {_THING: "everything", "person": "everyone"}.get(final.noun, f"every {final.noun}")
        self.say("set", f"{every} {final.relative(self.phrase)}")
        self._nouns = []

    def clauses(self, hops: Sequence[Operation], path: list[Link]) -> list[Clause]:
        return [
            replace(clause_of(hop, _noun(hop, link), self._rng), other=hop.other)
            for hop, link in zip(hops, path, strict=True)
        ]

    def begin(self, branch: Branch, path: list[Link], first: Clause) -> None:
        if branch.picture is None:
            self.phrase, self._nouns = first.naming + name_of(path[0].source, path[0]), []
            return
        noun, look = _pictured(branch), self._pick("shows").format(shown(branch.head.look))
        self.phrase = f"the {noun} {look}"
        if not branch.picture.is_whole:
            self._within = f"{'someone' if branch.head.type == 'person' else 'something'} in "
            self.phrase = self._within + self.phrase
        elif noun not in ("painting", "picture", "drawing", "print", "photograph"):
            self.phrase = f"the {noun} in the picture {look}"
        self._nouns = [noun]

    def extend(self, clause: Clause) -> None:
        self.make_room(clause)
        self._grow(clause)

    def make_room(self, clause: Clause) -> None:
        """Ends the sentence, if the clause cannot hold the description."""
        if self._nouns and (not clause.is_open or len(self._nouns) >= _MOST_CLAUSES):
            *inner, noun = self._nouns
            self._close(f"the {noun} you just found" if noun in (*inner, self._last) else f"this {noun}")
            self._last = noun

    def meeting(self) -> str:
        """Words two branches, and asks what they have in common."""
        trace = self._trace
        if len(trace.branches) != 2:
            raise ItemError("hard to word", "it has more than two branches")
        paths = [trace.path(branch.last, trace.ends(branch)[0]) for branch in trace.branches]
        worded = [self.clauses(branch.hops, path) for branch, path in zip(trace.branches, paths, strict=True)]
        singles = [
            next(n for n, step in enumerate(trace.results[one.first + 1 : one.last + 1]) if len(step.nodes) > 1)
            for one in trace.branches
        ]
        # Each sentence finds one thing, and if their nouns differ, those tell them apart.
        nouns = [
            cs[n - 1].noun if n else _pictured(one) for one, cs, n in zip(trace.branches, worded, singles, strict=True)
        ]
        inner = {clause.noun for cs, n in zip(worded, singles, strict=True) for clause in cs[: max(0, n - 1)]}
        inner |= {_pictured(one) for one, n in zip(trace.branches, singles, strict=True) if n}
        labels = ["the former", "the latter"]
        if nouns[0] != nouns[1]:
            labels = [
                f"the {noun} you found {turn}" if noun in inner else f"that {noun}"
                for noun, turn in zip(nouns, ("first", "second"), strict=True)
            ]
        finals, sources = [], []
        for branch, path, (*clauses, final), single, label in zip(
            trace.branches, paths, worded, singles, labels, strict=True
        ):
            self.begin(branch, path, [*clauses, final][0])
            for clause in clauses[:single]:
                if not clause.is_open and (len(self._nouns) > 1 or self._within):
                    raise ItemError("hard to word", "a branch needs more than one sentence")
                self._grow(clause)
            self._close(label)
            for clause in clauses[single:]:
                if not final.is_open:
                    raise ItemError("hard to word", "a long description would stand inside a clause")
                some = "something" if clause.noun == _THING else indefinite(clause.noun)
                self.phrase = f"{some} {clause.relative(self.phrase)}"
            finals.append(final)
            sources.append(self.phrase)
        one, other = (branch.hops[single:] for branch, single in zip(trace.branches, singles, strict=True))
        shared, same = (source.removesuffix(label) for source, label in zip(sources, labels, strict=True))
        if one == other and len(one) == 1 and shared == same and finals[0].is_open:
            return self.ask_name(finals[:1], [f"{shared}each of them"])
        return self.ask_name(finals, sources)

    def ask_name(self, clauses: list[Clause], sources: list[str]) -> str:
        noun, pairs = clauses[0].head, list(zip(clauses, sources, strict=True))
        if all(clause.direct for clause in clauses) and self._rng.random() < 0.7:
            which = {"person": "Who", "other person": "Who else", _THING: "What"}.get(noun, f"Which {noun}")
            what = ", and also ".join(clause.phrase(source) for clause, source in pairs)
            return " ".join([*self._sentences, f"{which} {what}?"])
        described = ", and ".join(clause.relative(source, alone=len(pairs) == 1) for clause, source in pairs)
        return self.end(
            "person" if clauses[0].is_person else "year" if noun == "year" else "other", f"the {noun} {described}"
        )

    def say(self, pool: str, phrase: str, **parts: str) -> None:
        self._sentences.append(self._pick(pool).format(phrase, **parts))

    def end(self, pool: str, phrase: str, **parts: str) -> str:
        self.say(pool, phrase, **parts)
        return " ".join(self._sentences)

    def _grow(self, clause: Clause) -> None:
        self.phrase, self._within = f"the {clause.head} {clause.relative(self.phrase)}", ""
        self._nouns.append(clause.noun)

    def _close(self, reference: str) -> None:
        self.say("next" if self._sentences else "first", self.phrase.removeprefix(self._within))
        self.phrase, self._nouns, self._within = self._within + reference, [], ""

    def _pick(self, pool: str) -> str:
        return str(self._rng.choice(POOLS[pool][self._split]))


def _pictured(branch: Branch) -> str:
    """What to call the result of a look."""
    return (branch.head.type or "picture") if branch.picture and branch.picture.is_whole else "photo"


def _noun(hop: Operation, link: Link) -> str:
    """What to call a hop's result, without saying more than the hop's type does."""
    if hop.type is None:
        return _THING
    return ENTITY_NOUNS.get(hop.type, hop.type) if is_invented(link.fact) else hop.type
