"""This module turns the judges' answers into votes, and the votes into a ruling. No model is asked here."""

from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.grading import accepts
from hopweave.graphs import lexicon
from hopweave.records import Evidence, Question, Vote
from hopweave.settings import JudgeSettings

Tries = list[str | None]
"""These are one judge's answers to one question, with None for an abstention. An unusable reply leaves it empty."""


def cast_votes(judge: str, shown: Evidence, sitting: Sequence[tuple[Question, Tries]]) -> Iterator[Vote]:
    """Yields a judge's vote on each question of one world, from its answers to all of them."""
    # Repeated tries expose a judge that guesses at random, but not one that always says "left". That one is exposed by
    # the parallel chains, which ask the same thing and have other answers.
    guesses = {
        answer for question, tries in sitting for answer in tries if answer and not answers_question(answer, question)
    }
    for question, tries in sitting:
        vote = Vote(judge=judge, shown=shown, answers=tries, verdict="wrong" if any(tries) else "abstained")
        if any(hits := [answers_question(answer, question) for answer in tries]):
            habit = shown != "both" and any(answers_question(guess, question) for guess in guesses)
            vote.verdict = "right" if all(hits) and not habit else "lucky"
        yield vote


def rule_on(question: Question, votes: list[Vote], judges: JudgeSettings) -> Question | ItemError:
    """Returns the question with its votes, or the reason to reject it, whose detail holds them as JSON."""

    def carried(shown: Evidence, verdict: str) -> bool:
        return sum((vote.shown, vote.verdict) == (shown, verdict) for vote in votes) >= judges.quorum

    flagged = carried("both", "wrong")
    if carried("text", "right"):
        reason = "solvable from the text"
    elif carried("images", "right"):
        reason = "solvable from the images"
    elif flagged and judges.reject_flagged:
        reason = "judges disagree with the answer"
    else:
        return replace(question, votes=votes, flagged=flagged)
    return ItemError(reason, msgspec.json.encode({"answer": question.answer, "votes": votes}).decode())


def answers_question(answer: str | None, question: Question) -> bool:
    forms = question.answer, lexicon.phrase(question.answer), *question.aliases
    return accepts(answer or "", forms, items=[question.answer] if question.answer_type == "set" else ())
