"""This module builds the sentences of a question that uses no image numbers.

A description grows only at its end, so each clause can attach to just one noun. A question of one or two clauses is one
sentence. In a longer one, a sentence ends where it is full, and the next one refers back to it.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from hopweave.errors import ItemError
from hopweave.graphs.graph import Link
from hopweave.graphs.programs.trace import NAME, Branch, Trace
from hopweave.graphs.routes.sights import PHOTOGRAPH
from hopweave.graphs.sampling.standards import MOST_CLAUSES, clauses_in, goes_back
from hopweave.graphs.words import indefinite, plural
from hopweave.prompts.corpus.phrases import DATA, WORKS, Clause, clause_of, is_invented, name_of, shown
from hopweave.prompts.grammar.names import ENTITY_NOUNS
from hopweave.prompts.grammar.vocabulary import load, pools
from hopweave.records import Operation, Split

POOLS = {
    name: pools(templates)
    for table in (load("questions")["reads"], DATA["leads"], DATA["asks"], DATA["looks"])
    for name, templates in table.items()
}
_OBJECT = "object"
_WIDER_NOUNS = {"top": "garment", "museum": "institution"}
_PLURAL_VERBS = {"is": "are", "was": "were", "has": "have"}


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
        self._room = MOST_CLAUSES
        """How many more clauses the sentence can take."""
        self._is_scoped = False
        self._shows = self._pick("shows")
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

    def members(self, final: Clause) -> str:
        """Describes everything that the last hop leads to."""
        relative = final.relative("{}")
        verb = re.match(r"(?:that|who) (\w+) ", relative) if final.direct else None
        if verb and verb[1].endswith("s"):
            relative = relative.replace(verb[1], _PLURAL_VERBS.get(verb[1], verb[1][:-1]), 1)
        return f"the {plural(final.noun)} {relative.replace('{}', self.phrase)}"

    def say_set(self, final: Clause) -> None:
        """Ends the sentence on everything that the last hop leads to."""
        self.say("set", self.members(final))
        self._nouns, self._room = [], MOST_CLAUSES

    def clauses(self, hops: Sequence[Operation], path: list[Link]) -> list[Clause]:
        """A hop there and back is one clause, unless it is in a long question whose branches meet."""
        is_short = clauses_in(self._trace.program) <= MOST_CLAUSES
        clauses: list[Clause] = []
        for place, (hop, link) in enumerate(zip(hops, path, strict=True)):
            clause = replace(clause_of(hop, _noun(hop, link), self._rng), other=hop.other)
            is_return = hop.other or (is_short and place and goes_back(hops[place - 1], hop))
            if is_return and clause.direct and clause.is_open:
                clause = clause.sharing(_noun(hops[place - 1], path[place - 1]))
                clauses.pop()
                # The records do not say what is seen in a picture.
                self._is_scoped |= not is_invented(link.fact) and self._trace.program[-1] == NAME
            clauses.append(clause)
        return clauses

    def begin(self, branch: Branch, path: list[Link], first: Clause) -> None:
        if branch.picture is None:
            self.phrase, self._nouns = first.naming + name_of(path[0].source, path[0]), []
            return
        noun, look = _pictured(branch), self._shows.format(shown(branch.head.look))
        self.phrase = f"the {noun} {look}"
        if branch.picture.is_whole and noun not in ("painting", "picture", "drawing", "print", "photograph"):
            self.phrase = f"the {noun} in the picture {look}"
        elif not branch.picture.is_whole and branch.head.type != PHOTOGRAPH:
            self._within = f"{indefinite(_noun(branch.head, path[0]))} in "
            self.phrase = self._within + self.phrase
        self._nouns = [noun]

    def extend(self, clause: Clause) -> None:
        self.make_room(clause)
        self._grow(clause)

    def make_room(self, clause: Clause) -> None:
        """Ends the sentence, if the clause cannot hold the description."""
        if self._nouns and not (clause.is_open and self._room):
            if clauses_in(self._trace.program) <= MOST_CLAUSES:
                raise ItemError("hard to word", "a long description would stand inside a clause")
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
        if all(len(clauses) == 1 and clauses[0].is_open for clauses in worded):
            return self._meeting_at_once(paths, [clause for (clause,) in worded])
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
                self.phrase = f"{indefinite(clause.noun)} {clause.relative(self.phrase)}"
            finals.append(final)
            sources.append(self.phrase)
        one, other = (branch.hops[single:] for branch, single in zip(trace.branches, singles, strict=True))
        shared, same = (source.removesuffix(label) for source, label in zip(sources, labels, strict=True))
        if one == other and len(one) == 1 and shared == same and finals[0].is_open:
            return self.ask_name(finals[:1], [f"{shared}each of them"])
        return self.ask_name(finals, sources)

    def _meeting_at_once(self, paths: list[list[Link]], finals: list[Clause]) -> str:
        """One sentence for two branches of one clause each."""
        sources = []
        for branch, path, final in zip(self._trace.branches, paths, finals, strict=True):
            self.begin(branch, path, final)
            sources.append(self.phrase)
        one, other = (branch.hops for branch in self._trace.branches)
        if one == other and len(one) == 1:
            noun = _pictured(self._trace.branches[0])
            second = sources[1].replace(f"the {noun} ", "the one ", 1) if f"the {noun} " in sources[0] else sources[1]
            return self.ask_name(finals[:1], [f"both {sources[0]}, and {second}"])
        return self.ask_name(finals, sources)

    def ask_name(self, clauses: list[Clause], sources: list[str]) -> str:
        noun, pairs = clauses[0].head, list(zip(clauses, sources, strict=True))
        if all(clause.direct for clause in clauses):
            which = {"person": "Who", "other person": "Who else"}.get(noun, f"Which {noun}")
            what = ", and ".join(clause.phrase(source) for clause, source in pairs)
            self._sentences.append(f"{'Who' if what.startswith('painted ') else which} {what}?")
            return self._text()
        described = ", and ".join(clause.relative(source, alone=len(pairs) == 1) for clause, source in pairs)
        return self.end("person" if clauses[0].is_person else "other", f"the {noun} {described}")

    def say(self, pool: str, phrase: str, **parts: str) -> None:
        self._sentences.append(self._pick(pool).format(phrase, **parts))

    def end(self, pool: str, phrase: str, **parts: str) -> str:
        self.say(pool, phrase, **parts)
        return self._text()

    def _text(self) -> str:
        text = " ".join(self._sentences)
        return self._pick("scope").format(text[0].lower() + text[1:]) if self._is_scoped else text

    def _grow(self, clause: Clause) -> None:
        head = "other work" if clause.other and clause.noun in WORKS else clause.head
        self.phrase, self._within = f"the {head} {clause.relative(self.phrase)}", ""
        self._room -= 1
        self._nouns.append(clause.noun)

    def _close(self, reference: str) -> None:
        self.say("next" if self._sentences else "first", self.phrase.removeprefix(self._within))
        self.phrase, self._nouns, self._within = self._within + reference, [], ""
        self._room = MOST_CLAUSES

    def _pick(self, pool: str) -> str:
        return str(self._rng.choice(POOLS[pool][self._split]))


def _pictured(branch: Branch) -> str:
    """What to call the result of a look."""
    return (branch.head.type or "picture") if branch.picture and branch.picture.is_whole else "photograph"


def _noun(hop: Operation, link: Link) -> str:
    """What to call a hop's result, without saying more than the hop's type does."""
    if hop.type is None:
        return _OBJECT if hop.op == "find" or link.target.box else "item"
    if hop.type in _WIDER_NOUNS:
        return _WIDER_NOUNS[hop.type]
    return ENTITY_NOUNS.get(hop.type, hop.type) if is_invented(link.fact) else hop.type
