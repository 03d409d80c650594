import pytest
from msgspec.structs import replace

from hopweave.errors import ItemError
from hopweave.graphs.graph import Graph
from hopweave.graphs.videos.captions import read_captions
from hopweave.graphs.videos.grouping import choose_excerpt, group_excerpts
from hopweave.graphs.videos.scenes import survey_frames
from hopweave.hashing import digest
from hopweave.prompts.judging import show_world
from hopweave.prompts.templates import Prompts
from hopweave.records import Image
from hopweave.tasks.domains.videos.dedupe import distinct
from hopweave.tasks.domains.videos.graph import build_worlds
from hopweave.tasks.stage_log import StageLog
from hopweave.videos import Clip, Cue, Frame, Signature
from tests.footage import video_settings
from tests.proofs import chain_of, prove_in
from tests.stages import filter_questions, sample_questions, write_text

SETTINGS = video_settings("unused")
SWAP = (
    "A man is holding a cup while a woman is holding a book.",
    "The man is holding a flag while the woman is holding a kite.",
)


def worlds_of(clips):
    log = StageLog("video", "graph")
    return build_worlds(distinct(clips, log), SETTINGS, 0, log), log.rejects


def clip(id, *texts, split="train"):
    captions = read_captions([Cue(number, number + 1, text) for number, text in enumerate(texts)])
    frames = [
        Frame(Image(id=digest(id, number), path="", source=id, time=number + 0.5, width=9, height=9), caption)
        for number, caption in enumerate(captions)
    ]
    return Clip(id=id, split=split, pinned=True, signature=Signature(id, 9, []), frames=frames)


def ask(*clips):
    worlds, _ = write_text(worlds_of(clips)[0], SETTINGS)
    return filter_questions(worlds, sample_questions(worlds, SETTINGS)[0], SETTINGS)[:2]


def across(questions):
    return [question for question in questions if any(op.predicate == "same as" for op in question.program)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("A man sits beside a woman.", {"man", "woman"}),
        ("A man sits beside a boy.", set()),
        ("A man sits while people watch a dog.", {"dog"}),
        ("Two men are dancing.", {"group"}),
        ("Two men dance while people watch.", set()),
        ("The second man sits.", set()),
        ("A man in a red shirt sits.", {"man", "shirt"}),
        ("A man in a red shirt sits beside a woman.", {"man", "woman"}),
    ],
)
def test_a_name_must_be_beyond_doubt_by_the_caption(text, names):
    (offer,) = survey_frames(clip("a", text).frames, "train")
    assert {node.name for node in offer.scene.view.nameable.values()} == names


@pytest.mark.parametrize("kinds", [{"time": 1}, {"relation": 1, "time": 0}, {"table": 1}], ids=str)
def test_a_step_through_time_is_a_kind_that_can_be_chosen_or_left_out(kinds):
    worlds, usual = ask(clip("a", *SWAP))
    assert [one for one in usual if one.kind == "time"] == across(usual) != usual
    chosen = SETTINGS.model_copy(update={"questions": SETTINGS.questions.model_copy(update={"kinds": kinds})})
    asked = {question.kind for question in sample_questions(worlds, chosen)[0]}
    assert asked == ({one.kind for one in usual} if "table" in kinds else {name for name in kinds if kinds[name]})


def test_questions_go_forwards_and_backwards_in_time():
    (world,), questions = ask(clip("a", *SWAP))
    answers = {True: set(), False: set()}
    for question in across(questions):
        hop = next(op for op in question.program if op.predicate == "same as")
        answers[hop.inverse].add(question.answer)
        assert ("earlier frame" if hop.inverse else "later frame") in question.question
    assert answers == {False: {"flag", "kite"}, True: {"cup", "book"}}
    assert {fact.origin for fact in world.facts if fact.seen_in == "image"} == {"caption"}


def test_the_text_gives_away_nothing_that_the_captions_say():
    (world,), _ = ask(clip("a", *SWAP))
    graph = Graph(world)
    assert {node.name for node in world.nodes if node.image and node.id in graph.mentioned} == {"man", "woman"}
    assert not any("holding" in passage.text for passage in world.passages)


def test_a_step_through_time_needs_the_first_frame_to_be_known_to_differ():
    (world,), questions = ask(clip("a", *SWAP))
    question = across(questions)[0]
    left = chain_of(world, question).nodes[-3]
    silent = [fact for fact in world.facts if (fact.subject, fact.predicate) != (left.id, "holding")]
    with pytest.raises(ItemError, match="can stop early"):
        prove_in(replace(world, facts=silent), question)


def test_someone_alone_in_the_other_frame_need_not_be_recognised():
    _, questions = ask(
        clip("a", "A man is holding a cup.", "He is holding a flag."),
        clip("b", "A girl is holding a book.", "She is holding a kite."),
    )
    assert {question.answer for question in questions} == {"cup", "flag", "book", "kite"}
    assert not across(questions)


def test_clips_lend_each_other_decoys_only_within_a_split():
    sitting, kneeling = clip("a", "A man is sitting."), clip("b", "A girl is kneeling.")
    assert {question.answer for question in ask(sitting, kneeling)[1]} == {"sitting", "kneeling"}
    worlds, rejects = worlds_of([sitting, replace(kneeling, split="test")])
    assert (worlds, [reject.reason for reject in rejects]) == ([], ["too few frames"] * 2)


def test_a_question_never_offers_two_true_activities():
    texts = ("A man is surfing.", "A girl is riding a horse.", "A boy is typing.")
    _, questions = ask(*(clip(text, text) for text in texts))
    assert {question.answer for question in questions} == {"surfing", "typing"}
    assert not any("riding" in question.question for question in questions)


def test_no_choice_is_graded_right_but_the_answer():
    texts = ("A man is skateboarding.", "A girl is skating.", "A boy is typing.")
    _, questions = ask(*(clip(text, text) for text in texts))
    assert {question.answer for question in questions} == {"skateboarding", "typing"}
    assert not any("skating" in question.question for question in questions)


@pytest.mark.parametrize("max_images", [1, 2, 3, 6])
def test_every_excerpt_is_in_one_group_that_fits(max_images):
    excerpts = [choose_excerpt(clip(str(n), *SWAP[: 1 + n % 2]), max_images, 0) for n in range(25)]
    groups = list(group_excerpts(excerpts, max_images, 0))
    assert sorted(int(excerpt.clip.id) for group in groups for excerpt in group) == list(range(25))
    assert max(sum(len(excerpt.offers) for excerpt in group) for group in groups) <= max_images


def test_the_same_frames_in_a_file_with_other_bytes_make_the_same_worlds():
    clips = [clip(str(n), *SWAP) for n in range(9)]
    remuxed = [replace(each, signature=Signature(f"other {each.id}", 9, [])) for each in clips]
    assert len(worlds_of(clips)[0]) > 1
    assert worlds_of(remuxed) == worlds_of(clips)


def test_a_judge_without_vision_is_told_who_is_the_same_in_another_frame():
    (world,), _ = ask(clip("a", *SWAP))
    _, earlier, _, later = show_world(world, "images", Prompts(), vision=False)
    assert "\n- man #1; holding: cup #2; same as: man #1 of image 2\n" in earlier
    assert "\n- man #1; holding: flag #2\n" in later
