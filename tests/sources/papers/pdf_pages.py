"""Pages with some prose and a ruled table of clays, to which a test adds one trait."""

from tests.sources.papers.reading import pdf, read, rows_of, rule_at, text_at

LINES = [
    "We fired three clays in one kiln and weighed every one of them again on",
    "the next morning, when they had cooled enough to be lifted by hand.",
]
PROSE = "".join(text_at(70, 120 + 12 * number, line) for number, line in enumerate(LINES))
HEAD = ["Clay", "Yield", "Loss"]
RED, GREY, BUFF = ["Red", "71.5", "3.1"], ["Grey", "64.2", "4.7"], ["Buff", "58.0", "2.2"]
COLUMNS = (75, 220, 340)
REJECTED = [("table", "uncertain table")]


def row_at(y, texts, columns=COLUMNS):
    return "".join(text_at(x, y, text) for x, text in zip(columns, texts, strict=False) if text)


def frame(bottom, top=214, caption="Table 1. Yields.", head=HEAD, columns=COLUMNS):
    """A caption, a header and rules. The first row's place is 36 points under the top rule."""
    rules = (rule_at(y, columns[0] - 5, columns[-1] + 40) for y in (top, top + 20, bottom) if y)
    return text_at(columns[0] - 5, top - 9, caption) + row_at(top + 14, head, columns) + "".join(rules)


def table(rows, top=214, columns=COLUMNS, **options):
    """The rows are 16 points apart. By default the first has its baseline at 250, which PDF counts as 542."""
    body = "".join(row_at(top + 36 + 16 * number, row, columns) for number, row in enumerate(rows))
    return frame(top + 28 + 16 * len(rows), top, columns=columns, **options) + body


def read_pages(first, *rest, **options):
    return read({"clay.pdf": pdf(PROSE + first, *rest, **options)})


def body_of(reading):
    assert reading.skipped == [], reading.skipped
    [found] = reading.paper.exhibits
    return rows_of(found)[found.header_rows :]
