import pytest

from hopweave.videos import Cue
from tests.sources.samples import source_file, tracks_in

TEXT = "A man in a red shirt."
STYLE = """STYLE
::cue(.quiet), ::cue(u) { visibility: hidden }
::cue(#gone) { opacity: 0; }
::cue(.loud) { background-color: transparent; opacity: 0.5 }

"""


def track_of(content):
    (track,) = tracks_in(source_file(content.encode(), "track"))
    return track


def texts(content):
    track = track_of(content)
    return [cue.text for cue in track.cues] + [fault.detail for fault in track.faults]


def shown(text):
    (seen,) = texts(f"WEBVTT\n\n{STYLE}00:01.000 --> 00:02.000\n{text}\n")
    return seen


@pytest.mark.parametrize(
    "gap", ["\n", "<br>", "<br/>", "<BR />", "</br>", r"\N", r"\n", r"\h", "[br]", "&nbsp;", r"{\i1}\N{\i0}", "</p><p>"]
)
def test_a_break_in_any_spelling_parts_two_words(gap):
    assert shown(f"A man in a red{gap}shirt.") == TEXT


def test_a_word_that_is_broken_at_its_hyphen_is_whole():
    assert shown("- A man in a T-\nshirt -\nsits.") == "- A man in a T-shirt - sits."


@pytest.mark.parametrize(
    "red",
    [
        "<ruby>red<rt>aka</rt></ruby>",
        "<ruby>red<rp>(</rp><rt>aka</ruby>",
        "<!-- blue -->red",
        "<del>blue</del>red",
        '<span style="display: none"><i>blue</i> </span>red',
        "<v hidden man><font color=white>red</font>",
        "<span hidden>blue</span>red",
        '<font color="transparent">blue</font><font color=#ff0000>red',
        "<c.big.quiet>blue</c><u>green</u><c.loud>red</c>",
        r"{\alpha&HFF&}blue{\alpha&H00&}r{\1a&HFF&\i1}green{\r}ed",
        r"{\p1}m 0 0 l 9 9{\p0}{\pos(1,2)\t(0,9,\alpha&HFF&)}red",
        "{y:i}r\u00ade&lrm;d\u200b",
        "<00:00:01.500><c><lang en-GB><v.first Ann Lee><mark>red</mark>",
    ],
)
def test_only_what_a_player_shows_is_text(red):
    assert shown(f"A man in a {red} shirt.") == TEXT


def test_a_cue_that_a_style_hides_has_no_text():
    assert texts(f"WEBVTT\n\n{STYLE}gone\n00:01.000 --> 00:02.000\n{TEXT}\n") == ["it has no text"]


@pytest.mark.parametrize(
    "text",
    [
        "A child < 5 sits by a man > 50.",
        "A board says a<b and c>d.",
        "He holds the <Enter> key, and <s> too.",
        ">> She draws <3 and ->.",
        "A sign reads Exit --> left.",
        "10:30 and 11:45 show on two clocks.",
        "A set {1, 2} is drawn.",
        "NOTE is on a sign.",
    ],
)
def test_text_that_looks_like_markup_stays(text):
    assert shown(text) == text


@pytest.mark.parametrize("header", ["", "WEBVTT\n\n"])
@pytest.mark.parametrize(
    "lines", [f"\n{TEXT}\n\n", f" \n{TEXT}\n\n2\n", f"\n\n{TEXT}\n2\n", "\nA man in a red\n\nshirt.\n\n2\n\n"]
)
def test_blank_lines_neither_lose_nor_cut_a_cue(header, lines):
    assert texts(f"{header}00:01.000 --> 00:02.000\n{lines}00:03.000 --> 00:04.000\nGate\n42") == [TEXT, "Gate 42"]


@pytest.mark.parametrize("lines", ["", "\n2\n", "\nsecond cue\n", "\nNOTE A man sits.\n\n"])
def test_an_empty_cue_does_not_take_what_follows_for_its_text(lines):
    content = f"WEBVTT\n\n00:01.000 --> 00:02.000\n{lines}00:03.000 --> 00:04.000\n{TEXT}\n\nStray words.\n"
    assert texts(content) == [TEXT, "it has no text"]


@pytest.mark.parametrize("timing", ["00:03.000 - 00:04.000", "3.0 --> 4.0", "00:03 to 00:04 line:0"])
def test_a_mistyped_timing_still_ends_the_cue_before(timing):
    first, fault = texts(f"00:01.000 --> 00:02.000\n{TEXT}\n\n{timing}\nA dog.\n")
    assert first == TEXT
    assert timing in fault


def test_rolling_lines_are_read_once():
    steps = [
        ("00.000", "02.000", " \nA<00:00:00.500><c> man</c><00:00:01.000><c> sits.</c>"),
        ("02.000", "02.010", "A man sits.\n "),
        ("02.010", "04.000", "A man sits.\nA<00:00:03.000><c> dog runs.</c>"),
        ("04.000", "06.000", "A dog runs.\nA cat sleeps."),
        ("06.000", "08.000", "A cat sleeps."),
    ]
    track = track_of("WEBVTT\n\n" + "".join(f"00:{a} --> 00:{b} align:start\n{text}\n\n" for a, b, text in steps))
    assert track.faults == []
    assert track.cues == [
        Cue(0, 2, "A man sits."),
        Cue(2.01, 4, "A dog runs."),
        Cue(4, 6, "A cat sleeps."),
        Cue(6, 8, "A cat sleeps."),
    ]


def test_styles_that_are_nested_too_deeply_cost_only_their_track():
    style = "::cue(" * 3000 + ")" * 3000 + "{ opacity: 0 }"
    assert track_of(f"WEBVTT\n\nSTYLE\n{style}\n\n00:01.000 --> 00:02.000\n{TEXT}").reason == "broken track"


def test_a_cue_past_the_limit_is_refused():
    long = "A man sits and " * 400
    for content in (
        f"00:01.000 --> 00:02.000\n{long}",
        f'{{"a": {{"timestamps": [[1, 2]], "sentences": ["{long}"]}}}}',
    ):
        assert texts(content) == ["it is longer than 5,000 characters, which is the limit"]
