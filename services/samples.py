"""A sample is a question with its world. In a notebook it shows itself, with its images and its evidence."""

from collections.abc import Callable
from typing import Any, Self

from hopweave.records import Question, World


class Sample(tuple[World, Question]):
    """A sample unpacks as `world, question`, and also has those two as attributes.

    Example:
        >>> sample = next(hopweave.open_dataset("dataset").samples())
        >>> world, question = sample
        >>> sample  # As the last line of a cell, this shows the images and the evidence.
    """

    _read_image: Callable[[str], bytes]

    def __new__(cls, world: World, question: Question, read_image: Callable[[str], bytes]) -> Self:
        """`read_image` is given an image's `path`, and returns its file."""
        sample = super().__new__(cls, (world, question))
        sample._read_image = read_image
        return sample

    def __getnewargs__(self) -> tuple[Any, ...]:
        return *self, self._read_image

    @property
    def world(self) -> World:
        return self[0]

    @property
    def question(self) -> Question:
        return self[1]

    def __repr__(self) -> str:
        return f"<Sample {self.question.id}: {self.question.question!r}>"

    def _repr_html_(self) -> str:
        # Jinja and Pillow are slow to import, and only a notebook needs them here.
        from hopweave.exports.review.files import sample_html

        return sample_html(self.world, self.question, self._read_image)


class SampleList(list[Sample]):
    """This is a list that shows all of its samples in a notebook."""

    def _repr_html_(self) -> str:
        return "<hr>".join(sample._repr_html_() for sample in self)
