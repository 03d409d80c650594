"""This module follows people and animals from one caption of a video to the next."""

from dataclasses import dataclass

from hopweave.graphs.videos.phrases import NounPhrase
from hopweave.graphs.videos.vocabulary import ANYONE, CROWD, confusable, listed

_CONTRASTS = listed("contrasts")
_PRONOUNS: dict[tuple[str, ...], tuple[str, ...]] = {("he",): ("man", "boy"), ("she",): ("woman", "girl")}
_UNGENDERED = (ANYONE, "child", "baby")
NAMESAKES_KEPT = 2
"""All that is ever asked is whether none, one or several members fit, so more of one name would change nothing."""


@dataclass(frozen=True, slots=True)
class CastMember:
    """A person or an animal of a video. One that is `among_others` may have others of its kind beside it."""

    key: str
    name: str
    type: str
    plural: bool = False
    among_others: bool = False


class Cast:
    """Everyone whom a video's captions have brought in so far."""

    def __init__(self) -> None:
        self._count = 0
        self._by_name: dict[tuple[str, str], list[CastMember]] = {}

    def identify(self, phrase: NounPhrase, *, contrasted: bool = False) -> CastMember:
        """The earlier member that a phrase must mean, or else a new one."""
        contrasted = contrasted or not _CONTRASTS.isdisjoint(phrase.lead)
        refers_back = phrase.lead in _PRONOUNS or phrase.lead[:1] in (("the",), ("this",))
        candidates = self._candidates(phrase) if refers_back and not phrase.plural else []
        if len(candidates) == 1 and not contrasted and not candidates[0].plural:
            return candidates[0]
        among_others = contrasted or bool(candidates)
        member = CastMember(f"b{self._count}", phrase.name, phrase.type, phrase.plural, among_others)
        self._count += 1
        namesakes = self._by_name.setdefault((member.type, member.name), [])
        if len(namesakes) < NAMESAKES_KEPT:
            namesakes.append(member)
        return member

    def _candidates(self, phrase: NounPhrase) -> list[CastMember]:
        members = [member for namesakes in self._by_name.values() for member in namesakes]
        if names := _PRONOUNS.get(phrase.lead):
            # Where only one man is known, "he" is that man whatever crowd looks on, but perhaps not beside a child.
            for fitting in ((*names, *_UNGENDERED), (CROWD,)):
                if found := [member for member in members if member.name in fitting]:
                    return found
            return [member for member in members if member.type == "animal"]
        kin = [member for member in members if member.type == phrase.type]
        namesakes = [member for member in kin if member.name == phrase.name != ANYONE]
        return namesakes or [member for member in kin if confusable(member.name, phrase.name)]
