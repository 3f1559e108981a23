"""What the labelling tools export: their shapes, their paths, and their ways with EXIF."""

import json
import unicodedata

import numpy as np
import pytest
from label_files import (
    BOX,
    STUDIO_BOX,
    STUDIO_SIZE,
    boxes,
    coco,
    cvat,
    formats,
    imglab,
    label_studio,
    labelme,
    picture,
    via,
    voc,
    write,
)
from pictures import STORED, save_turned
from PIL import Image

from hogface import HogfaceError, read_labels, write_labels
from hogface._support.errors import HogfaceWarning
from hogface.formats.labels.wider import wider_pictures

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")

DIAMOND = [[10, 50], [30, 20], [50, 50], [30, 80]]
PERCENT = [[x / 2, y] for x, y in DIAMOND]
HALVES = [{"points": points, "group_id": 1} for points in (DIAMOND[:2], DIAMOND[2:])]
# Each is the box, as a shape inside it. The turned ones are 60 px wide and 40 high at first.
SHAPES = [
    ("a.txt", "0 0.05 0.5 0.15 0.2 0.25 0.5 0.15 0.8"),
    ("a.json", labelme(shapes=[{"shape_type": "polygon", "points": DIAMOND}])),
    ("a.json", labelme(shapes=[*HALVES, {"shape_type": "point", "points": [[1, 1]]}])),
    ("t.json", coco(annotations=[{"bbox": [], "segmentation": [[10, 50, 30, 20], [50, 80]]}])),
    ("t.xml", cvat(shape='polygon points="10,50;30,20;50,50;30,80"')),
    ("t.xml", cvat(shape='box xtl="0" ytl="30" xbr="60" ybr="70" rotation="90"')),
    ("t.xml", cvat(shape='ellipse cx="30" cy="50" rx="30" ry="20" rotation="90"')),
    ("t.xml", cvat(shape='mask rle="0, 2400" left="10" top="20" width="40" height="60"')),
    ("t.csv", label_studio(shape=STUDIO_BOX)),
    ("t.csv", label_studio(shape={"points": PERCENT} | STUDIO_SIZE)),
    ("t.csv", label_studio(shape={"x": 15, "y": 50, "radiusX": 10, "radiusY": 30})),
    (
        "t.csv",
        label_studio(shape=dict(x=25, y=20, width=30, height=40, rotation=90, **STUDIO_SIZE)),
    ),
    ("t.csv", via(shape={"name": "ellipse", "cx": 30, "cy": 50, "rx": 20, "ry": 30})),
    (
        "t.csv",
        via(shape={"name": "polygon", "all_points_x": [10, 50, 10], "all_points_y": [20, 30, 80]}),
    ),
    ("t.csv", "image,x1,y1,x2,y2,x3,y3,x4,y4\na.jpg,10,50,30,20,50,50,30,80"),
]


@pytest.mark.parametrize(("name", "text"), SHAPES, ids=range(len(SHAPES)))
def test_a_shape_gives_its_bounding_box(name, text):
    picture()
    assert boxes(write(name, text)) == {"a.jpg": [BOX]}


def test_a_labelme_circle_is_its_centre_and_a_point_on_its_rim():
    circle = labelme(shapes=[{"shape_type": "circle", "points": [[30, 50], [27, 54]]}])
    assert boxes(write("a.json", circle)) == {"a.jpg": [[25, 45, 35, 55]]}


@pytest.mark.parametrize("kind", formats())
@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_every_format_is_read_in_the_encodings_of_windows(kind, encoding):
    name, text = formats("José")[kind]
    picture("José.jpg")
    assert boxes(write(name, text.encode(encoding))) == {"José.jpg": [BOX]}


@pytest.mark.parametrize(
    ("stem", "declared", "written"),
    [("Zoë 图", "ISO-8859-1", "utf-8"), ("Zoë", "ISO-8859-1", "latin-1"), ("照片", "GBK", "gbk")],
)
def test_xml_is_utf_8_if_it_can_be_and_else_what_it_declares(stem, declared, written):
    text = f"<?xml version='1.0' encoding='{declared}'?>\n{imglab(f'{stem}.jpg')}"
    assert boxes(write("t.xml", text.encode(written))) == {f"{stem}.jpg": [BOX]}


def test_a_class_is_the_same_however_it_is_encoded():
    picture()
    write("classes.txt", "dog\nKäse\n".encode("cp1252"))
    apart = unicodedata.normalize("NFD", "Käse")
    assert boxes(write("a.txt", "1 0.15 0.5 0.2 0.6"), apart) == {"a.jpg": [BOX]}
    both = voc(objects=[("Käse", 11, 21, 50, 80, 0), (apart, 1, 1, 9, 9, 0)])
    assert boxes(write("a.xml", both)) == {"a.jpg": [BOX, [0, 0, 9, 9]]}


@pytest.mark.parametrize(
    "names", ["['no', 'cup', dog]", "\n  0: no\n  1: cup\n  2: dog", "\n- no\n- cup\n- dog"]
)
def test_yolo_classes_are_named_by_data_yaml_and_can_be_joined(names):
    picture("set/train/images/a.jpg")
    write("set/train/labels/a.txt", "0 0.15 0.5 0.2 0.6\n1 .5 .5 1 1\n2 .5 .5 .1 .1")
    write("set/data.yaml", f"train: ../train/images\nnames: {names}\n")
    for label in ("no", "0", 0):
        assert boxes("set/data.yaml", label) == {"train/images/a.jpg": [BOX]}
    for label in (["no", "cup"], "no, cup"):
        assert boxes("set/train/labels", label) == {"a.jpg": [BOX, [0, 0, 200, 100]]}
    with pytest.raises(HogfaceError, match="no box has the label 'cop'"):
        read_labels("set", ["no", "cop"])


def test_yolo_keypoints_are_not_a_polygon():
    picture()
    write("data.yaml", "names: [face]\nkpt_shape: [1, 2]")
    assert boxes(write("a.txt", "0 0.15 0.5 0.2 0.6 0.9 0.9")) == {"a.jpg": [BOX]}


def test_yolo_landmarks_that_are_not_declared_are_told_from_a_polygon():
    picture()
    with pytest.raises(HogfaceError, match="boxes with keypoints"):
        read_labels(write("a.txt", "0 0.15 0.5 0.2 0.6 0.1 0.4 0.2 0.4 0.15 0.5 0.1 0.6 0.2 0.6"))
    random = np.random.default_rng(0)
    for corners in range(3, 12):
        turns = np.linspace(0, 2 * np.pi, corners, endpoint=False) + random.uniform(0, 7, (20, 1))
        rims = np.stack([np.cos(turns), np.sin(turns)], -1) * random.uniform(0.01, 0.1, (20, 1, 2))
        shapes = (rims + random.uniform(0.1, 0.9, (20, 1, 2))).reshape(20, -1)
        np.savetxt("a.txt", np.column_stack([np.zeros(20), shapes]))
        assert len(boxes("a.txt")["a.jpg"]) == 20


def test_a_click_in_voc_is_no_box():
    objects = [("face", 11, 21, 50, 80, 0), ("face", 30, 30, 30, 30, 0)]
    with pytest.warns(HogfaceWarning, match="no area"):
        assert boxes(write("a.xml", voc(objects=objects))) == {"a.jpg": [BOX]}


def test_detections_as_labels_are_told():
    text = "image,x0,y0,x1,y1,score\na.jpg,10,20,50,80,0.9\nb.jpg,10,20,50,80,0.1"
    with pytest.warns(HogfaceWarning, match="labels have scores"):
        assert boxes(write("found.csv", text)) == {"a.jpg": [BOX], "b.jpg": [BOX]}


def test_overlays_are_not_background():
    picture(), picture("overlays/a.hogface.jpg"), write(*formats()["yolo"])
    assert boxes(".") == {"a.jpg": [BOX]}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.json", coco(annotations=[{}, {"category_id": 1, "bbox": [120, 40, 3, 0]}])),
        ("t.csv", "image,x0,y0,x1,y1,class\na.jpg,10,20,50,80,face\na.jpg,120,40,120,40,cup"),
        ("a.txt", "0 0.15 0.5 0.2 0.6\n0 0.6 0.4 0 0"),
        ("a.json", labelme(shapes=[{}, {"points": [[120, 40], [120, 40]]}])),
    ],
)
def test_a_box_of_no_area_is_named_and_skipped(name, text):
    picture()
    with pytest.warns(HogfaceWarning, match=r"no area.* at 120, 40, .* in a\.jpg"):
        assert boxes(write(name, text)) == {"a.jpg": [BOX]}


@pytest.mark.parametrize(
    ("stated", "file"),
    [
        (r"..\..\label-studio\media\upload\4\1a2b3c4d-a.jpg", "images/1a2b3c4d-a.jpg"),
        ("images/1/1a2b3c4d-a.jpg", "images/1a2b3c4d-a.jpg"),
        ("/data/upload/1/1a2b3c4d-a.jpg", "a.jpg"),
        ("images/1a2b3c4d-a%20b.jpg", "images/a b.jpg"),
        ("A.JPG", "images/a.jpg"),
        ("a", "images/a.png"),
        ("a\u0308.jpg", "ä.jpg"),
    ],
)
def test_a_picture_is_found_under_the_name_that_it_has_now(stated, file):
    picture(file), picture("images/other.jpg")
    (scene,) = read_labels(write("result.json", coco(stated)))
    assert scene.source.samefile(file)


def test_two_lost_pictures_do_not_share_a_file():
    picture()
    scenes = read_labels(write("t.txt", "x/a.jpg 1 1 9 9\ny/a.jpg 1 1 9 9"))
    assert [scene.source.exists() for scene in scenes] == [False, False]


@pytest.mark.parametrize("folders", [("", ""), ("Annotations/", "JPEGImages/")])
def test_voc_may_lack_the_extension_and_be_a_pixel_off(folders):
    write(f"{folders[0]}a.xml", voc("a", size=(200, 101)))
    picture(f"{folders[1]}a.png")
    assert boxes(".") == {"a.png": [BOX]}


@pytest.mark.parametrize("orientation", STORED)
@pytest.mark.parametrize("shape", [(100, 200), (100, 100)])
def test_imglab_boxes_are_on_the_stored_pixels(orientation, shape):
    upright = np.zeros(shape, np.uint8)
    upright[20:80, 10:50], upright[75:80] = 255, 0
    save_turned(Image.fromarray(upright), orientation, "a.jpg")
    left, top, right, bottom = Image.fromarray(STORED[orientation](upright)).getbbox()
    box = f"<box left='{left}' top='{top}' width='{right - left}' height='{bottom - top}'/>"
    path = write("t.xml", f"<dataset><images><image file='a.jpg'>{box}</image></images></dataset>")
    assert boxes(path) == {"a.jpg": [[10, 20, 50, 75]]}


def test_with_the_stored_size_the_boxes_or_the_tool_tell_which_way_up_they_are():
    save_turned(Image.new("L", (100, 200)), 6, "a.jpg")

    def read(bbox, **more):
        document = json.loads(coco(annotations=[{"bbox": bbox}])) | more
        return boxes(write("t.json", json.dumps(document)))["a.jpg"]

    assert read([10, 120, 40, 60]) == read([120, 50, 60, 40]) == [[10, 120, 50, 180]]
    assert read([10, 20, 40, 60], info={"contributor": "Label Studio"}) == [BOX]
    with pytest.raises(HogfaceError, match="EXIF rotation"):
        read([10, 20, 40, 60])


def test_label_studio_tasks_that_are_unlabelled_or_labelled_twice():
    (task,) = json.loads(formats()["label-studio-json"][1])
    waiting = {"data": {"image": "b.jpg"}, "annotations": [{"was_cancelled": True}]}
    assert boxes(write("t.json", json.dumps([task, waiting]))) == {"a.jpg": [BOX]}
    with pytest.raises(HogfaceError, match="line 3: this picture has several annotations"):
        read_labels(write("t.csv", label_studio() + label_studio().splitlines()[1]))


def test_wider_lists_have_invalid_faces_and_pictures_with_none():
    rows = "10 20 40 60 2 0 0 0 1 0 \n100 0 40 40 0 0 0 1 0 0 \n"
    text = f"0--Parade/b.jpg\n0\n{'0 ' * 10}\n0--Parade/c.jpg\n0\n0--Parade/a.jpg\n2\n{rows}"
    path = write("wider_face_split/wider_face_val_bbx_gt.txt", text)
    file = picture("WIDER_val/images/0--Parade/a.jpg")
    *empty, scene = read_labels(path)
    assert [len(one.boxes) + len(one.ignored) for one in empty] == [0, 0]
    assert (scene.boxes.tolist(), scene.ignored.tolist()) == ([BOX], [[100, 0, 140, 40]])
    assert scene.source.samefile(file) and not len(scene.crowds)
    assert [faces.shape for _, faces in wider_pictures(path)] == [(0, 10), (0, 10), (2, 10)]
    with pytest.raises(HogfaceError, match="line 6: the list ends after 2 of 3"):
        read_labels(write("cut.txt", text.replace("\n2\n", "\n3\n")))


def test_crowds_survive_being_written():
    others = [{"iscrowd": 1, "bbox": [100, 0, 40, 40]}, {"ignore": 1, "bbox": [0, 0, 9, 9]}]
    write_labels(read_labels(write("t.json", coco(annotations=[{}, *others]))), "t.csv")
    (scene,) = read_labels("t.csv")
    assert (len(scene.ignored), scene.crowds.tolist()) == (2, [[100, 0, 140, 40]])


def test_labelmes_ignore_and_vias_undefined_are_no_classes():
    (scene,) = read_labels(write("a.json", labelme(shapes=[{}, {"label": "__ignore__"}])))
    assert scene.boxes.tolist() == scene.ignored.tolist() == [BOX]
    assert boxes(write("t.csv", via().replace(' ""face""', "undefined"))) == {"a.jpg": [BOX]}


def test_a_class_that_is_nearly_the_one_picked_is_told():
    path = write("a.xml", voc(objects=[("face", 11, 21, 50, 80, 0), ("Face.", 1, 1, 9, 9, 0)]))
    with pytest.warns(HogfaceWarning, match=r"'Face\.' \(1\) is left out"):
        assert boxes(path, "face") == {"a.jpg": [BOX]}


def test_an_empty_yolo_file_is_read_without_a_word(caplog):
    picture(), picture("b.jpg"), write("b.txt", ""), write(*formats()["yolo"])
    assert boxes(".") == {"a.jpg": [BOX], "b.jpg": []} and not caplog.records
