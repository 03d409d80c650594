from hopweave.graphs.graph import Graph
from hopweave.graphs.papers.grid import read_grid
from hopweave.graphs.papers.tables import TableIndex
from tests.articles import paper, table, worlds_of


def names(rows, header_rows=1):
    found = read_grid(table("1", rows, header_rows))
    return [row.name for row in found.rows], [column.name for column in found.columns]


def test_a_cell_is_a_fact_under_its_whole_stacked_header_with_a_box_inside_its_row():
    rows = [
        ["Set", "Model", "Score (%)", "<", "Time"],
        ["^", "^", "dev", "test", "^"],
        ["Cars", "Old", "1.5|a", "2.5", "9"],
        ["^", "New", "3.5", "<", "^"],
    ]
    [world] = worlds_of(paper([table("1", rows, header_rows=2)]))
    tables = TableIndex(Graph(world))
    shown = {
        row.name: {name: cell.value for name, cell in tables.cells[row.id].items()} for row in tables.lines[1, "row"]
    }
    assert shown == {
        "Cars / Old": {"Score (%) / dev": "1.5", "Score (%) / test": "2.5", "Time": "9"},
        "Cars / New": {"Score (%) / dev": "3.5", "Score (%) / test": "3.5", "Time": "9"},
    }
    row, column = tables.lines[1, "row"][0], tables.lines[1, "column"][1]
    cell = tables.cells[column.id]["Cars / Old"]
    assert cell.box == (column.box[0], row.box[1], column.box[2], row.box[3])


def test_a_section_is_part_of_a_name_only_where_the_name_needs_it():
    rows = [["", "n"], ["Men", ""], ["Young", "1"], ["Old", "2"], ["Women", "<"], ["Young", "3"], ["Total", "6"]]
    assert names(rows)[0] == ["Men / Young", "Old", "Women / Young", "Total"]


def test_a_group_that_is_named_only_in_its_first_row_names_the_others_too():
    rows = [["Site", "Arm", "n"], ["Hohoe", "drug", "1"], ["", "none", "2"], ["Kati", "drug", "3"], ["", "none", "4"]]
    assert names(rows) == (["Hohoe / drug", "Hohoe / none", "Kati / drug", "Kati / none"], ["n"])


def test_lines_that_share_a_name_are_left_out():
    assert names([["", "n", "n", "p"], ["A", "1", "2", "3"], ["A", "4", "5", "6"], ["B", "7", "8", "9"]]) == (
        ["B"],
        ["p"],
    )


def test_a_heading_that_also_ends_a_stacked_one_is_left_out():
    rows = [["", "p", "Men", "<"], ["", "^", "n", "p"], ["A", "1", "2", "3"], ["B", "4", "5", "6"]]
    assert names(rows, header_rows=2)[1] == ["Men / n", "Men / p"]


def test_a_label_that_would_find_more_rows_than_the_graph_knows_finds_none():
    rows = [["", "n"], ["Men", ""], ["Young", "1"], ["Old", "2"], ["Women", ""], ["Young", "3"]]
    rows += [["KX1 big", "4"], ["KX1 small", "5"], ["KX1 small", "6"], ["QZ2 big", "7"]]
    labels = set(TableIndex(Graph(worlds_of(paper([table("1", rows)]))[0])).labels())
    assert {"Men / Young", "KX1 big", "QZ2"} <= labels
    assert labels.isdisjoint({"Men", "KX1"})


def test_rows_below_a_second_header_are_left_out():
    rows = [["", "n", "p"], ["A", "1", "2"], ["B", "3", "4"], ["", "Weight", "Height"], ["C", "5", "6"]]
    assert names(rows)[0] == ["A", "B"]


def test_the_second_half_of_a_list_set_side_by_side_gives_no_cells():
    assert names([["Gene", "Up", "Gene", "Down"], ["A", "1", "C", "3"], ["B", "2", "D", "4"]]) == (["A", "B"], ["Up"])


def test_rows_go_on_below_a_header_that_is_only_repeated():
    header = ["", "Weight", "Height"]
    assert names([header, ["A", "1", "2"], ["B", "3", "4"], header, ["C", "5", "6"]])[0] == ["A", "B", "C"]


def test_a_row_takes_no_group_from_above_where_the_names_do_not_start_their_groups():
    rows = [["Kiln", "Clay", "n"], ["", "Red", "1"], ["Gas", "Grey", "2"], ["", "Buff", "3"], ["Wood", "Grey", "4"]]
    assert names(rows)[0] == ["Red", "Gas / Grey", "Buff", "Wood / Grey"]
