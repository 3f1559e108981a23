"""A data set's folder: which of its files are the labels, and its splits."""

from pathlib import Path

import pytest
from label_files import BOX, boxes, coco, formats, picture, write

from hogface import HogfaceError, read_labels

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")


@pytest.mark.parametrize("kind", formats())
def test_a_folders_labels_are_found_among_its_other_files(kind):
    name, text = formats()[kind]
    write(f"set/{name}", text), picture("set/a.jpg")
    write("set/README.txt", "Labelled in 2024.\n1\n")
    write("set/notes.json", '{"categories": []}')
    write("set/sitemap.xml", "<urlset></urlset>")
    write("set/found.csv", "image,x0,y0,x1,y1,score\na.jpg,1,1,9,9,1")
    assert boxes("set") == {"a.jpg": [BOX]}


def test_several_label_files_are_listed():
    write("set/new.json", coco()), write("set/old/labels.csv", formats()["csv"][1])
    with pytest.raises(HogfaceError, match=r"several label files.*new\.json, old/labels\.csv"):
        read_labels("set")


@pytest.mark.parametrize("kind", ["voc", "labelme"])
@pytest.mark.parametrize("kept", [0, 14, 60])
def test_a_damaged_file_among_many_is_not_passed_over(kind, kept):
    write(*formats()[kind]), picture("b.jpg")
    name, text = formats("b")[kind]
    write(name, text[:kept])
    with pytest.raises(HogfaceError, match=f"{name}: damaged"):
        read_labels(".")


LAYOUTS = [
    ("yolo", "{}/labels/a.txt", "{}/images/a.jpg"),
    ("yolo", "labels/{}/a.txt", "images/{}/a.jpg"),
    ("yolo", "obj_{}_data/a.txt", "obj_{}_data/a.jpg"),
    ("yolo", "annotations/{}/a.txt", "JPEGImages/{}/a.jpg"),
    ("createml", "{}/_annotations.createml.json", "{}/a.jpg"),
    ("voc", "{}/a.xml", "{}/a.jpg"),
    ("voc", "{}/Annotations/a.xml", "{}/JPEGImages/a.jpg"),
    ("voc", "annotations/{}/a.xml", "images/{}/a.jpg"),
    ("labelme", "{}/a.json", "{}/a.jpg"),
    ("coco", "{}/_annotations.coco.json", "{}/a.jpg"),
    ("coco", "annotations/instances_{}2017.json", "{}2017/a.jpg"),
    ("csv", "data/{}_labels.csv", "images/{}/a.jpg"),
]


@pytest.mark.parametrize(("kind", "labels", "pictures"), LAYOUTS)
def test_splits_are_never_merged(kind, labels, pictures):
    for split in ("test", "train", "val"):
        write(f"set/{labels}".format(split), formats()[kind][1])
        picture(f"set/{pictures}".format(split))
    with pytest.raises(HogfaceError, match="splits train, valid, test, which are never merged"):
        read_labels("set")
    for asked, split in {"train": "train", "valid": "val", "val": "val", "test": "test"}.items():
        (scene,) = read_labels("set", split=asked)
        assert scene.source.samefile(f"set/{pictures}".format(split))
        assert scene.boxes.round(6).tolist() == [BOX]


def test_splits_may_be_lists_or_a_column():
    for stem, split in {"a": "train", "b": "val"}.items():
        write(f"voc/Annotations/{stem}.xml", formats(stem)["voc"][1])
        write(f"voc/ImageSets/Main/{split}.txt", stem)
    write("voc/ImageSets/Main/trainval.txt", "a\nb")
    write("t.csv", "image,x0,y0,x1,y1,split\na.jpg,1,1,9,9,Train\nb.jpg,10,20,50,80,validation")
    for path in ("voc", "t.csv"):
        assert boxes(path, split="val") == {"b.jpg": [BOX]}
        with pytest.raises(HogfaceError, match="no split 'test', but train, valid"):
            read_labels(path, split="test")


def test_other_folders_are_no_splits():
    for folder in ("train", "car"):
        write(f"{folder}/a.xml", formats()["voc"][1]), picture(f"{folder}/a.jpg")
    assert boxes(Path()) == {"car/a.jpg": [BOX], "train/a.jpg": [BOX]}


@pytest.mark.parametrize(
    ("folders", "splits"),
    [
        (["photos", "test"], "other, test"),
        (["train", "eval", "holdout"], "train, valid, test"),
        (["trainset", "TestImages"], "train, test"),
        (["train_test_split/train", "train_test_split/test"], "train, test"),
    ],
)
def test_a_test_part_is_kept_apart_from_whatever_is_beside_it(folders, splits):
    for folder in folders:
        write(f"{folder}/a.xml", formats()["voc"][1]), picture(f"{folder}/a.jpg")
    with pytest.raises(HogfaceError, match=f"splits {splits}, which"):
        read_labels(".")


def test_yolo_labels_in_splits_may_share_a_folder_of_pictures():
    for stem, split in {"a": "train", "b": "valid"}.items():
        write(f"set/obj_{split}_data/{stem}.txt", formats()["yolo"][1]), picture(f"all/{stem}.jpg")
    assert boxes("set", pictures="all", split="val") == {"b.jpg": [BOX]}
    write("set/obj_valid_data/a.txt", formats()["yolo"][1])
    with pytest.raises(HogfaceError, match=r"labels a\.jpg too"):
        read_labels("set", pictures="all", split="val")


def test_a_create_ml_file_may_hold_a_whole_split():
    for split, stems in {"train": "ab", "test": "cd"}.items():
        write(f"{split}.json", f"[{','.join(formats(s)['createml'][1][1:-1] for s in stems)}]")
    assert boxes(".", split="test") == {"c.jpg": [BOX], "d.jpg": [BOX]}


@pytest.mark.parametrize(
    "lists",
    [
        {"data.yaml": "train: ../fit/images\nval: check/images/\nnames: [face]"},
        {"autosplit_train.txt": "./fit/images/a.jpg", "autosplit_val.txt": "./check/images/b.jpg"},
    ],
)
def test_yolo_splits_may_be_in_folders_of_any_name(lists):
    for folder, stem in {"fit": "a", "check": "b"}.items():
        write(f"{folder}/labels/{stem}.txt", formats()["yolo"][1])
        picture(f"{folder}/images/{stem}.jpg")
    for name, text in lists.items():
        write(name, text)
    assert boxes(".", split="val") == {"check/images/b.jpg": [BOX]}
