from PIL import Image

from hopweave.readers import check_reader

SAMPLE = """<annotation><filename>kitchen.jpg</filename><object><name>diningtable</name>
<bndbox><xmin>11</xmin><ymin>21</ymin><xmax>90</xmax><ymax>60</ymax></bndbox></object></annotation>"""


def test_the_reader(tmp_path):
    (tmp_path / "kitchen.xml").write_text(SAMPLE)
    Image.new("RGB", (100, 80)).save(tmp_path / "kitchen.jpg")
    (photo,) = check_reader("voc", tmp_path, options={"rename": {"diningtable": "table"}})
    assert [(thing.name, thing.box) for thing in photo.things] == [("table", (10, 20, 80, 40))]
