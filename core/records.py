"""The published records. Their fields are the columns of the Parquet tables and the keys of the JSON Lines export."""

from typing import Literal

from msgspec import Struct

Split = Literal["train", "validation", "test"]
Origin = Literal["source", "caption", "invented", "model", "detector"]
Mode = Literal["t2v", "v2t", "v2t2v", "intersection", "image_set", "t2v2t"]
KindName = Literal["attribute", "relation", "compare", "count", "text", "place", "table", "chart", "time", "step"]
"""What a question asks about."""
Evidence = Literal["text", "images", "both"]
"""What a judge is shown of a world."""
PHOTO = "photo"
"""The type of the node that stands for a photo as a whole."""
Box = tuple[int, int, int, int]
"""x, y, width and height in pixels, from the top left corner."""

UNANSWERABLE = "unanswerable"
"""The answer to a question whose chain is broken on purpose."""
UNANSWERABLE_ALIASES = (
    "cannot be determined",
    "can't be determined",
    "it cannot be determined",
    "cannot be determined from the text",
    "it cannot be determined from the text",
    "cannot be answered",
    "not answerable",
    "not stated",
    "the text does not say",
    "not enough information",
    "insufficient information",
)


class Image(Struct, kw_only=True):
    """A picture of a world. "Image N" in a text is `world.images[N - 1]`."""

    id: str
    path: str
    source: str
    time: float | None = None
    label: str | None = None
    licence: str | None = None
    width: int
    height: int
    annotator: str | None = None
    """The model that found its things, if its source has no annotations."""
    complete: bool = False
    """Whether its annotators set out to mark every thing of each class that they knew, so that counts hold."""
    classes: tuple[str, ...] = ()
    """The classes that they knew, if the annotation is complete and its source lists them."""


class Passage(Struct, kw_only=True):
    """Text that is shown after image number `after_image`, or before the first if that is 0."""

    id: str
    text: str
    after_image: int
    origin: Origin
    title: str | None = None
    """That of its document, if it comes from a corpus. A sentence may say "it" of what the title names."""
    licence: str | None = None
    """That of its article or paper, if it is a source's own text."""


class Document(Struct, kw_only=True):
    """A passage of an open-domain corpus. It has the same id in the world of each question that rests on it."""

    id: str
    title: str
    text: str
    origin: Origin
    source: str
    """The id of the article or record that it is part of."""
    licence: str | None = None


class Node(Struct, kw_only=True):
    """A pictured thing, which has an image and a box, or an entity of the text, which has neither."""

    id: str
    name: str
    type: str
    image: int | None = None
    box: Box | None = None


class Sight(Struct, kw_only=True, frozen=True):
    """Part of a described look: a thing's `name`, an `attribute` with its `value`, or both, as in "a red bus".

    With a `relation`, they are those of something else, to which the described thing has it: "wearing a red coat".
    If it is `inverse`, they have it to the described thing: "that the man is holding".
    """

    name: str | None = None
    attribute: str | None = None
    value: str | None = None
    relation: str | None = None
    inverse: bool = False


class Description(Struct, kw_only=True, frozen=True):
    """How a passage points at a pictured thing that a reader has to look for: "the man who is holding an umbrella".

    `noun` is a name or a type. Of all that it could mean, in one `image` or else in all, just one fits the `look`.
    With no `look`, it is the only thing of its type in the image, and the text leaves open what it is.
    """

    noun: str
    image: int | None = None
    look: tuple[Sight, ...]


class Fact(Struct, kw_only=True):
    """A relation, which has an `object`, or an attribute, which has a `value` and its kind as the predicate."""

    id: str
    subject: str
    predicate: str
    object: str | None = None
    value: str | None = None
    negated: bool = False
    seen_in: Literal["text", "image"]
    origin: Origin
    passage: int | None = None
    span: tuple[int, int] | None = None
    box: Box | None = None
    """Where a table's cell is, in the image of its subject."""
    description: Description | None = None
    """How the passage points at the `object`, unless it does so by its name and the number of its image."""


class World(Struct, kw_only=True):
    """The context of some questions: images and passages, and the graph of what they show and state."""

    id: str
    domain: str
    split: Split
    images: list[Image]
    passages: list[Passage]
    nodes: list[Node]
    facts: list[Fact]
    style: str | None = None
    writer: str = "builtin"


class Operation(Struct, kw_only=True, frozen=True, cache_hash=True):
    """One operation of a program. It takes the result of the one before it, or of the earlier ones in `inputs`.

    `start` has a `node`. `read` has an `attribute`. `follow` has a `predicate`, and goes from subject to object unless
    `inverse`; it keeps only nodes of its `type`, if it has one, and only things that the text mentions, if `mentioned`.
    Its `look` names the options among which a question has it choose.

    `select` gives the rows or columns (`type`) of an `image` that bear a label or a mark (`predicate`). `argmax` gives
    the one of several rows, and `compare` the one of two, whose `attribute` is highest, or else `lowest`. `difference`
    gives how far apart two values are.

    `find` gives the things (of its `type`) in the one image that fits its `look`. `filter` keeps the things that fit
    its `look`. `intersect` gives what its inputs share, and `count` how many things it is given. A `read` of "depicts"
    gives the subject that is of its `type`. A `follow` that reverses the one before leaves out, if `other`, the node
    that it came from.

    `pick` gives the one thing that fits its `look`, of all that its `type` could mean, or else of all that the text
    gives its `predicate`. `resolve` looks for what the `follow` before it leads to, by that fact's `description`.
    `match` says whether two things have the same `attribute`, or of "area", whether the first has the larger.
    """

    op: Literal[
        "start", "follow", "read", "select", "argmax", "compare", "difference", "find", "filter", "intersect", "count",
        "pick", "resolve", "match",
    ]  # fmt: skip
    node: str | None = None
    predicate: str | None = None
    inverse: bool = False
    type: str | None = None
    mentioned: bool = False
    attribute: str | None = None
    image: int | None = None
    lowest: bool = False
    inputs: tuple[int, ...] = ()
    look: tuple[Sight, ...] = ()
    other: bool = False


class Step(Struct, kw_only=True):
    """One step of a chain of thought. `depends_on` holds the indexes of earlier steps."""

    text: str
    fact_id: str | None
    depends_on: list[int]


class Vote(Struct, kw_only=True):
    """How one judge fared on a question. `answers` has one entry for each try, which is null if it abstained.

    It is `right` only if every try was. It is `lucky` if it was right on some, or with an answer that it gives wrongly
    elsewhere in the world. A judge that gave no usable reply has no `answers`.
    """

    judge: str
    shown: Evidence
    answers: list[str | None]
    verdict: Literal["right", "lucky", "wrong", "abstained"]


class Question(Struct, kw_only=True):
    """A question, with the program that answers it and the chain of thought that explains it."""

    id: str
    world_id: str
    domain: str
    split: Split
    mode: str
    kind: KindName | None = None
    """It is null in a table that was written in format 1, and for a benchmark's questions."""
    hops: int
    question: str
    answer: str
    answer_type: Literal["text", "number", "set"] = "text"
    answer_items: list[str]
    aliases: list[str]
    distractors: list[str] = []
    """What its decoys answer, the closest first."""
    broken_at: int | None = None
    """If it is unanswerable on purpose: the place in `program` of the hop that leads nowhere."""
    pair: str | None = None
    """An id that counterfactual partners share."""
    answer_origin: Literal["proof", "review", "source"] = "proof"
    """Only "proof" is proven. A benchmark's own answer is "source"."""
    steps: list[Step]
    program: list[Operation]
    guess_rate: float
    writer: str
    votes: list[Vote] = []
    flagged: bool = False
    """Whether the judges, with everything in view, gave other answers than this one."""
    unique_by: Literal["facts", "labels"] = "facts"
    """`labels` if rivals were ruled out only by not being tagged, so that one may fit all the same."""
    verified: bool = False
    """Whether people have reviewed this very sample, and passed it."""


class Reject(Struct, kw_only=True):
    """Something that was dropped. `unit` says what it was, so that in = kept + rejected holds for each unit."""

    domain: str
    stage: str
    unit: str
    id: str
    reason: str
    detail: str = ""
