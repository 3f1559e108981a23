"""Label files, from Python."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from label_files import BOX, boxes, coco, formats, imglab, picture, voc, write
from pictures import save_turned
from PIL import Image

from hogface import Detections, HogfaceError, read_detections, read_labels, write_labels
from hogface.formats.detection_files import CSV_HEADER, csv_rows
from hogface.formats.names import match_names
from hogface.formats.scenes import Scene

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")

QUICK = settings(
    max_examples=40,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


@pytest.mark.parametrize("kind", formats())
@pytest.mark.parametrize("stem", ["a", "My Photo 1 ä图"])
@pytest.mark.parametrize("untidy", [False, True])
def test_every_format_gives_the_same_box(kind, stem, untidy):
    name, text = formats(stem)[kind]
    file = picture(f"{stem}.jpg")
    path = write(name, "\ufeff" + text.replace("\n", "\r\n\r\n") if untidy else text)
    assert boxes(path) == {file.name: [BOX]}
    assert read_labels(path)[0].source.samefile(file)


@pytest.mark.parametrize("kind", [kind for kind in formats() if kind != "yolo"])
def test_labels_are_read_without_their_pictures(kind):
    assert boxes(write(*formats()[kind])) == {"a.jpg": [BOX]}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.txt", "a.jpg\t13.5\t21\t50\t80"),
        ("t.txt", "# faces\na.jpg;13.5;21;50;80"),
        ("t.txt", "a.jpg,13.5,21,50,80"),
        ("t.txt", "image\tx0\ty0\tx1\ty1\na.jpg\t12.5\t20\t50\t80"),
        ("t.csv", "Image;X0;Y0;X1;Y1\na.jpg;12,5;20;50;80\n;;;;"),
        ("t.csv", 'sep=,\nY1, X1, Y0, X0, Image,\n80, 50, 20, 12.5, "./a.jpg",'),
        ("t.csv", "filename,width,height,class,xmin,ymin,xmax,ymax\na.jpg,200,100,f,12.5,20,50,80"),
        ("t.csv", "image,x0,y0,x1,y1,width,height\na.jpg,12.5,20,50,80,37.5,60"),
        ("t.xml", voc(objects=[("face", 13.5, 21, 50, 80, "")], size=(0, 0))),
        ("t.json", coco(r"C:\Users\me\a.jpg", [{"bbox": [12.5, 20, 37.5, 60], "image_id": "0"}])),
    ],
)
def test_other_spellings_give_the_same_box(name, text):
    picture()
    assert boxes(write(name, text)) == {"a.jpg": [[12.5, 20, 50, 80]]}


@pytest.mark.parametrize("start", [0, 1])
def test_a_voc_box_at_the_edge_starts_at_zero(start):
    path = write("a.xml", voc(objects=[("face", start, start, 50, 80, 0)]))
    assert boxes(path) == {"a.jpg": [[0, 0, 50, 80]]}


def test_a_course_box_may_pass_the_edge():
    assert boxes(write("t.txt", "a.jpg -6 1 50 80")) == {"a.jpg": [[-7, 0, 50, 80]]}


def test_long_and_odd_boxes_keep_their_shapes():
    path = write("t.txt", "a.jpg 1 1 771 61\na.jpg 1 1 40 40")
    assert boxes(path) == {"a.jpg": [[0, 0, 771, 61], [0, 0, 40, 40]]}


def test_yolo_rounding_is_clipped():
    picture()
    assert boxes(write("a.txt", "0 0.5 0.5 1.0004 1.0004")) == {"a.jpg": [[0, 0, 200, 100]]}


def test_yolo_boxes_are_in_the_upright_picture():
    save_turned(Image.new("L", (200, 100)), 6, "a.jpg")
    assert boxes(write(*formats()["yolo"])) == {"a.jpg": [BOX]}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "0 .5 .5 .1 .1\n0 30 50 40 60", "a.txt: line 2: .*not pixels"),
        ("a.txt", "0 .1 .1 .5 .1 .5", "a.txt: line 1: .*not 6 values"),
        ("b.txt", "0 .5 .5 .1 .1", "b.txt: .*no picture named b"),
        ("t.txt", "a.jpg 1 2 30 40\n\na.jpg 1 2 30", "t.txt: line 3: expected"),
        ("t.txt", "a.jpg 1.5 2 30 40 0.9", "line 1: expected"),
        ("t.txt", "a.jpg 12,5 30 40", "line 1: expected"),
        ("t.txt", "a.jpg 50 2 30 40", "line 1: .*corners are swapped"),
        ("t.txt", "a.jpg 1 2 nan 40", "line 1: xmax must be a number"),
        ("t.txt", "", "t.txt: it holds no labels"),
        (
            "t.csv",
            "image,x0,y0,x1\na.jpg,1,2,3",
            "must have image,x0,y0,x1,y1.*it is 'image,x0,y0,x1'",
        ),
        ("t.csv", "image,x0,y0,x1,y1\na.jpg,1,2,3", "line 2: y1 is missing"),
        ("t.csv", "image,x0,y0,x1,y1\na.jpg,1,5,20,30,40", "line 2: more cells"),
        ("t.csv", 'image,x0,y0,x1,y1\na.jpg,1,2,"1,234",40', "line 2: x1 .*'1,234'"),
        ("t.csv", "image,x0,y0,x1,y1\n,1,2,3,4", "line 2: the picture's name is missing"),
        ("t.xml", voc()[:-20], "t.xml: damaged XML"),
        ("t.xml", "<svg/>", "<svg> is not VOC"),
        ("t.json", coco()[:-20], "t.json: damaged JSON"),
        ("t.json", "[]", "COCO format"),
        ("t.json", coco(annotations=[{"image_id": 7}]), r"annotations\[0\]: .*the id 7"),
        ("t.xml", voc(size=(100, 200)), "a.jpg is labelled as 100×200.*EXIF rotation"),
        ("t.json", coco(size=(100, 200)), "a.jpg is labelled as 100×200.*EXIF rotation"),
        ("t.json", coco(size=(400, 200)), "a.jpg is labelled as 400×200.*resized"),
    ],
)
def test_a_mistake_is_named_with_its_place(name, text, message):
    picture()
    with pytest.raises(HogfaceError, match=message):
        read_labels(write(name, text))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", "image,x0,y0,x1,y1,label\na.jpg,10,20,50,80,face\na.jpg,1,1,9,9,cat"),
        ("t.xml", voc(objects=[("face", 11, 21, 50, 80, 0), ("cat", 1, 1, 9, 9, 0)])),
        ("t.json", coco(annotations=[{}, {"category_id": 1, "bbox": [1, 1, 9, 9]}])),
        ("a.txt", "0 0.15 0.5 0.2 0.6\n1 .5 .5 .1 .1"),
    ],
)
def test_one_of_several_classes_must_be_picked(name, text):
    picture()
    write("classes.txt", "face\ncat\n")
    path = write(name, text)
    for label in (None, "dog"):
        with pytest.raises(HogfaceError, match=r"'face' \(1\), 'cat' \(1\)"):
            read_labels(path, label)
    assert boxes(path, "face") == {"a.jpg": [BOX]}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", "image,x0,y0,x1,y1,ignore\na.jpg,10,20,50,80,\na.jpg,100,0,140,40,TRUE"),
        ("t.xml", voc(objects=[("face", 11, 21, 50, 80, 0), ("face", 101, 1, 140, 40, 1)])),
        ("t.json", coco(annotations=[{}, {"iscrowd": 1, "bbox": [100, 0, 40, 40]}])),
        ("t.xml", imglab(extra="<box top='0' left='100' width='40' height='40' ignore='1'/>")),
    ],
)
def test_ignored_boxes_are_neither_hit_nor_miss(cli, name, text):
    (scene,) = read_labels(write(name, text))
    assert (scene.boxes.tolist(), scene.ignored.tolist()) == ([BOX], [[100, 0, 140, 40]])
    for extra in ("", "a.jpg,100,0,140,40,2"):
        found = write("found.csv", f"{CSV_HEADER}a.jpg,10,20,50,80,1\n{extra}")
        assert cli("evaluate", found, "--truth", name).out.startswith("AP 100.00")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.txt", "a.jpg"),
        ("t.csv", "image,x0,y0,x1,y1\na.jpg,,,,"),
        ("t.xml", voc(objects=[])),
        ("t.json", coco(annotations=[])),
        ("t.xml", "<dataset><images><image file='a.jpg'/></images></dataset>"),
    ],
)
def test_a_picture_may_have_no_boxes(name, text):
    (scene,) = read_labels(write(name, text))
    assert (scene.name, scene.boxes.shape) == ("a.jpg", (0, 4))


@pytest.mark.parametrize(
    ("kind", "labels", "file", "given"),
    [
        ("course", "set/truth.txt", "set/test_jpg/a.jpg", "set/truth.txt"),
        ("voc", "set/Annotations/a.xml", "set/JPEGImages/a.jpg", "set/Annotations"),
        ("voc", "set/Annotations/a.xml", "set/JPEGImages/a.jpg", "set"),
        ("voc", "set/train/a.xml", "set/train/a.jpg", "set"),
        ("voc", "set/renamed.xml", "set/renamed.jpg", "set"),
        ("coco", "set/annotations/instances_val.json", "set/val/a.jpg", None),
        ("coco", "set/annotations/instances_val.json", "set/images/val/a.jpg", None),
        ("yolo", "set/labels/train/a.txt", "set/images/train/a.jpg", "set/labels/train"),
        ("yolo", "set/labels/train/a.txt", "set/images/train/a.jpg", "set"),
        ("yolo", "set/train/labels/a.txt", "set/train/images/a.png", "set"),
        ("yolo", "set/a.txt", "set/a.JPG", "set"),
    ],
)
def test_pictures_are_found_in_the_usual_folders(kind, labels, file, given):
    write(labels, formats()[kind][1])
    write("set/README.txt", "Labelled in 2024.")
    picture(file)
    (scene,) = read_labels(given or labels)
    assert scene.source.samefile(file)
    assert scene.boxes.round(6).tolist() == [BOX]


@pytest.mark.parametrize("kind", formats())
def test_pictures_are_found_in_the_folder_given(kind):
    name, text = formats()[kind]
    file = picture("elsewhere/a.jpg" if kind == "yolo" else "elsewhere/2024/a.jpg")
    (scene,) = read_labels(write(f"set/{name}", text), pictures="elsewhere")
    assert scene.source.samefile(file)


def test_yolo_pictures_with_no_label_file_or_an_empty_one_have_no_boxes():
    for stem in "abc":
        picture(f"images/{stem}.jpg")
    write("labels/a.txt", formats()["yolo"][1])
    write("labels/b.txt", "")
    assert boxes("labels") == {"a.jpg": [BOX], "b.jpg": [], "c.jpg": []}


def test_two_voc_files_for_one_picture_are_refused():
    write("set/1.xml", voc())
    write("set/2.xml", voc())
    with pytest.raises(HogfaceError, match=r"both label a\.jpg"):
        read_labels("set")


def test_names_match_by_their_longest_ending():
    names = ["p/a/1.jpg", "p/b/1.jpg", "2.jpg", "xa\u0308.jpg", "p/13.jpg"]
    known = ["a/1.jpg", "q\\2.jpg", "xä.jpg", "3.jpg"]
    pairs = {"p/a/1.jpg": "a/1.jpg", "2.jpg": "q\\2.jpg", "xa\u0308.jpg": "xä.jpg"}
    assert match_names(names, known) == pairs


def test_a_name_that_could_mean_two_pictures_is_refused():
    for sides in (["1.jpg"], ["a/1.jpg", "b/1.jpg"]), (["a/1.jpg", "b/1.jpg"], ["1.jpg"]):
        with pytest.raises(HogfaceError, match=r"1\.jpg could be a/1\.jpg or b/1\.jpg"):
            match_names(*sides)


def test_writing_labels_replaces_other_content_only_when_told():
    scenes = [Scene("=a.jpg", Path("=a.jpg"), np.array([BOX], float))]
    path = write("t.csv", "precious")
    with pytest.raises(HogfaceError, match="overwrite=True"):
        write_labels(scenes, path)
    assert path.read_text() == "precious"
    write_labels(scenes, path, overwrite=True)
    write_labels(scenes, path)
    assert path.read_text().splitlines()[1] == "./=a.jpg,10.0,20.0,50.0,80.0,0"


NAMES = st.text(" ,;\t\"'=+-@#<>ä图a1", max_size=6).map(lambda stem: f"{stem}.jpg")
SIDES = st.tuples(*[st.floats(-1e4, 1e4)] * 2, *[st.floats(4, 1e4)] * 2)
BOXES = st.lists(
    SIDES.map(lambda b: (*b[:2], b[0] + b[2], b[1] + b[3])), max_size=3, unique=True
).map(lambda rows: np.reshape(rows, (-1, 4)))


@QUICK
@given(st.dictionaries(NAMES, st.tuples(BOXES, BOXES), min_size=1, max_size=3))
@pytest.mark.filterwarnings("ignore::hogface._support.errors.HogfaceWarning")
def test_labels_survive_a_round_trip(labels):
    scenes = [Scene(name, Path(name), *both) for name, both in labels.items()]
    write_labels(scenes, "t.csv", overwrite=True)
    for before, after in zip(scenes, read_labels("t.csv"), strict=True):
        assert after.name == before.name
        assert np.array_equal(after.boxes, before.boxes)
        assert np.array_equal(after.ignored, before.ignored)


@QUICK
@given(NAMES, BOXES.filter(len), st.floats(-100, 100))
def test_detections_survive_a_round_trip(name, corners, score):
    found = Detections(corners, np.full(len(corners), score))
    again = read_detections(write("d.csv", CSV_HEADER + csv_rows(name, found)))[name]
    np.testing.assert_allclose(again.boxes, found.boxes, atol=0.00501)
    np.testing.assert_allclose(again.scores, found.scores, rtol=1e-7)


SCRAPS = [b"", b"null", b"[]", b"{}", b"-1", b"nan", b"1e999", b'"', b"\n", b"\0", b"x" * 300]


@pytest.mark.filterwarnings("ignore::hogface._support.errors.HogfaceWarning")
@pytest.mark.parametrize("kind", formats())
@QUICK
@given(st.randoms(use_true_random=True), st.sampled_from(SCRAPS) | st.binary(max_size=3))
def test_a_damaged_file_gives_sound_boxes_or_a_clear_error(kind, random, scrap):
    picture()
    name, text = formats()[kind]
    start = random.randrange(len(text))
    stop = start + random.choice([0, 1, 2, 7, len(text)])
    path = write(name, text[:start].encode() + scrap + text[stop:].encode())
    try:
        scenes = read_labels(path)
    except HogfaceError as error:
        assert name in str(error)
    else:
        corners = np.vstack([scene.boxes for scene in scenes])
        assert np.isfinite(corners).all()
        assert (corners[:, 2:] > corners[:, :2]).all()
