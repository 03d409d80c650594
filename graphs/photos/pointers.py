"""A document points at a thing by its name and by what else its photo shows, so that no other photo fits.

A pointer holds no attribute. So it gives no answer away, and a rival is a rival whatever is known of its colour.
"""

import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterable, Set
from dataclasses import dataclass
from importlib.resources import files

from hopweave.graphs import lexicon
from hopweave.graphs.routes.sights import PHOTOGRAPH
from hopweave.graphs.view import View
from hopweave.graphs.weaving.scene import Scene
from hopweave.graphs.words import entries_in, indefinite
from hopweave.records import Node

LANDMARK = "is pictured with"
"""The predicate under which an entry records each landmark that a document gives a thing, by its name."""
LEAST_LANDMARKS = 2
"""Given even where fewer would do, since the annotators of another photo may have missed one."""
MOST_LANDMARKS = 4

_DATA = tomllib.loads(files("hopweave.graphs.photos").joinpath("landmarks.toml").read_text(encoding="utf-8"))


SCENERY = {name: phrase for phrase, (sure, _) in _DATA["scenery"].items() for name in entries_in(sure)}
UNSURE = frozenset(entries_in(_DATA["unsure"]))
_TOGETHER = [frozenset(entries_in(text)) for text in _DATA["found_together"]]
_SCENES: dict[str, frozenset[str]] = {scene: frozenset(entries_in(text)) for scene, text in _DATA["scenes"].items()}
_TELLS = {value: frozenset(entries_in(text)) for value, text in _DATA["tells"].items()}


@dataclass(frozen=True, slots=True)
class Pointer:
    """The one photo that shows all of the `landmarks`, such as "dog" and "snow", or a thing in it."""

    thing: Node
    landmarks: tuple[str, ...]


class Album:
    """The photos of a corpus, indexed by what each might be said to show."""

    def __init__(self, views: Iterable[View]) -> None:
        self._showing: defaultdict[str, set[str]] = defaultdict(set)
        self._fitting: dict[str, frozenset[str]] = {}
        self._all: set[str] = set()
        for view in views:
            self._all.add(view.image.id)
            for thing in view.things:
                for key in _keys(thing.name) if thing.type != PHOTOGRAPH else ():
                    self._showing[key].add(view.image.id)

    def point(self, scene: Scene, thing: Node, spared: Collection[str] = ()) -> Pointer | None:
        """None if the thing cannot be told from all others without a word that could mean one of `spared`."""
        is_named = thing.id in scene.view.nameable and scene.view.is_plain(thing) and _may_say(thing.name, spared)
        if not (is_named or thing.type == PHOTOGRAPH):
            return None
        options = [name for name in _landmarks(scene, thing) if _may_say(name, spared)]
        options = [name for name in options if not any(suggests(name, other) for other in spared)]
        chosen: list[str] = []
        fitting = self.fitting(Pointer(thing, ()))
        least = LEAST_LANDMARKS + (thing.type == PHOTOGRAPH)
        while options and len(chosen) < (MOST_LANDMARKS if len(fitting) > 1 else least):
            best = min(options, key=lambda name: len(self._fits(name) & fitting))
            fitting = self._fits(best) & fitting
            chosen.append(best)
            options = [name for name in options if _may_say(name, [best])]
        return Pointer(thing, tuple(chosen)) if len(fitting) == 1 and (chosen or is_named) else None

    def fitting(self, pointer: Pointer) -> Set[str]:
        """The ids of the photos that a reader could take to be meant."""
        names = pointer.landmarks if pointer.thing.type == PHOTOGRAPH else (pointer.thing.name, *pointer.landmarks)
        return self.showing(names)

    def showing(self, names: Collection[str]) -> Set[str]:
        """The ids of the photos with something that each of the names could mean."""
        return frozenset.intersection(*map(self._fits, names)) if names else self._all

    def _fits(self, name: str) -> frozenset[str]:
        """The photos with anything that the name could be taken to mean, however small."""
        if name not in self._fitting:
            self._fitting[name] = frozenset().union(*(self._showing.get(key, ()) for key in _meanings(name)))
        return self._fitting[name]


def scene_of(things: Iterable[Node]) -> str:
    """The sort of scene that the most of a photo's names suggest, such as "kitchen"."""
    names = {thing.name for thing in things}
    return max(_SCENES, key=lambda scene: len(_SCENES[scene] & names))


def suggests(name: str, other: str) -> bool:
    """Whether a reader who is told of one thing expects the other, as a remote control suggests a television."""
    return any(all(one in group or lexicon.sense(one).type in group for one in (name, other)) for group in _TOGETHER)


def _landmarks(scene: Scene, thing: Node) -> list[str]:
    """What else the photo plainly shows, the largest first, less whatever hints at an attribute of the thing."""
    view = scene.view
    values = [str(fact.value) for fact in scene.facts if fact.subject == thing.id and fact.value in _TELLS]
    telling = [thing.name, *(name for value in values for name in _TELLS[value])]
    others = sorted(view.things, key=lambda other: -view.area(other))
    names = dict.fromkeys(other.name for other in others if _is_landmark(view, other))
    return [name for name in names if _may_say(name, telling)]


def _is_landmark(view: View, thing: Node) -> bool:
    if thing.name in SCENERY:
        return view.noticeable(thing)
    # Annotators pass over clothes too often for their absence from another photo to count.
    return view.is_plain(thing) and thing.type not in lexicon.WORN_TYPES


def _may_say(name: str, unsaid: Collection[str]) -> bool:
    """An "orange" or a "glass" is never said, since it is a colour or a material too."""
    return lexicon.ATTRIBUTES.keys().isdisjoint(name.split()) and not any(
        _meanings(other) & _keys(name) or _meanings(name) & _keys(other) for other in unsaid
    )


def _keys(name: str) -> set[str]:
    """What a thing of this name is filed under. "Parked cars" is a car, and an "animal" might be any."""
    meaning, head = lexicon.sense(name), name.rpartition(" ")[2]
    keys = {name, meaning.lemma, head, head.removesuffix("s"), head.removesuffix("es")}
    return keys | {f"any {meaning.type}"} if meaning.tier == "general" else keys


def _meanings(name: str) -> set[str]:
    if name in SCENERY:
        return set(entries_in(" ".join(_DATA["scenery"][SCENERY[name]])))
    meaning = lexicon.sense(name)
    return {*meaning.confusable, f"any {meaning.type}"}


def landmark_phrase(name: str) -> str:
    """How a document says a landmark."""
    return SCENERY.get(name) or with_article(name)


def with_article(name: str) -> str:
    """A thing's name after "a" or "an"."""
    return indefinite(lexicon.phrase(name))
