"""Training on people's own pictures and labels, from the command line and from Python."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from label_files import coco, voc, write
from PIL import Image

import hogface as hf
from hogface import course
from hogface.training import choosing, own_objects, preparing
from hogface.training import rounds as training
from hogface.vision.boxes import as_boxes, resized, share_inside

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")


def scene(index, size=(48, 24), shape=(96, 128), flipped=False):
    """Noise with one object in it: a wedge that points right, or if `flipped`, left."""
    random, (width, height) = np.random.default_rng(index), size
    image = random.integers(60, 140, shape, np.uint8)
    x, y = random.integers(0, (shape[1] - width + 1, shape[0] - height + 1))
    rows, columns = np.indices((height, width))
    wedge = abs(2 * (rows + 0.5) / height - 1) < 1 - columns / width
    image[y : y + height, x : x + width][wedge[:, ::-1] if flipped else wedge] = 230
    return hf.Scene(f"{index}.png", image, as_boxes([x, y, x + width, y + height]))


SCENES = [scene(index) for index in range(5)]
OTHERS = [scene(index) for index in range(10, 15)]


def saved(scenes=SCENES):
    for one in scenes:
        Image.fromarray(one.image).save(one.name)
    hf.write_labels(scenes, "labels.csv")
    return "labels.csv"


def scored(detector, scenes, iou=0.5):
    return hf.evaluate(detector.detect_all(scenes), scenes, iou)


@pytest.fixture(autouse=True)
def _few_examples(monkeypatch):
    """A wedge is easy, so a part of the training will do."""
    plan_for, recipe_for = own_objects.plan_for, own_objects.recipe_for

    def smaller(*arguments):
        recipe = recipe_for(*arguments)
        return recipe.but(negatives=recipe.negatives // 3, augment=recipe.augment // 3)

    monkeypatch.setattr(own_objects, "recipe_for", smaller)
    monkeypatch.setattr(own_objects, "plan_for", lambda *given: plan_for(*given).reduced(0.4))


@pytest.fixture
def no_decoding(monkeypatch):
    monkeypatch.setattr(own_objects, "shrunk", lambda *_: pytest.fail("the training began"))


def test_train_then_detect_then_evaluate(cli):
    trained = cli("train", saved(), "--output", "new/wedge.npz")
    assert (trained.status, trained.err) == (0, "")
    assert trained.out.startswith("AP 100.00 on held-out pictures (1)")
    assert "rough" in trained.out

    for one in OTHERS:
        Image.fromarray(one.image).save(write(f"test/{one.name}", ""))
    hf.write_labels(OTHERS, "test/labels.csv")
    write("found.csv", cli("detect", "test", "--model", "new/wedge.npz", "--format", "csv").out)
    scores = cli("evaluate", "found.csv", "--truth", "test/labels.csv", "--iou", 0.5).out
    assert "Found 5 of 5\nFalse positives 0" in scores


def test_the_command_and_python_agree_and_the_seed_matters(cli):
    assert cli("train", saved(), "--output", "m.npz", "--no-mirror", "--seed", 3).status == 0
    model = hf.load("m.npz")
    same, other = (hf.train_detector(SCENES, False, seed).detector for seed in (3, 4))
    assert np.array_equal(model.template, same.template) and model.threshold == same.threshold
    assert not np.array_equal(model.template, other.template)


def labels_in(style):
    boxes = {one.name: one.boxes[0].astype(int).tolist() for one in SCENES}
    if style == "course":
        rows = [f"{name} {x + 1} {y + 1} {x1} {y1}" for name, (x, y, x1, y1) in boxes.items()]
        return write("labels.txt", "\n".join(rows))
    if style == "imglab":
        item = "<image file='{}'><box left='{}' top='{}' width='48' height='24'/></image>"
        items = "".join(item.format(name, *box) for name, box in boxes.items())
        return write("labels.xml", f"<dataset><images>{items}</images></dataset>")
    if style == "coco":
        document = json.loads(coco())
        document["images"] = [{"id": i, "file_name": name} for i, name in enumerate(boxes)]
        document["annotations"] = [
            {"image_id": i, "category_id": 0, "bbox": [*box[:2], 48, 24]}
            for i, box in enumerate(boxes.values())
        ]
        return write("labels.json", json.dumps(document))
    for name, (x, y, x1, y1) in boxes.items():
        if style == "voc":
            write(f"{name[0]}.xml", voc(name, [("wedge", x + 1, y + 1, x1, y1, 0)], (128, 96)))
        else:
            write(f"{name[0]}.txt", f"0 {(x + 24) / 128} {(y + 12) / 96} {48 / 128} {24 / 96}")
    return "."


@pytest.mark.parametrize("style", ["course", "imglab", "coco", "voc", "yolo"])
def test_every_label_format_trains(cli, style):
    Path(saved()).unlink()
    assert cli("train", labels_in(style), "--output", "m.npz").status == 0
    assert scored(hf.load("m.npz"), OTHERS).ap == 100


def test_one_of_several_classes(cli):
    saved()
    rows = [[one.name, *one.boxes[0], "wedge"] for one in SCENES] + [["0.png", 0, 0, 20, 60, "dot"]]
    with Path("both.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["image", "x0", "y0", "x1", "y1", "label"], *rows])
    refused = cli("train", "both.csv", "--output", "m.npz")
    assert refused.status == 1 and "'wedge' (5), 'dot' (1)" in refused.err
    picked = cli("train", "both.csv", "--output", "m.npz", "--label", "wedge")
    assert (picked.status, picked.err) == (0, "")


def test_mirror_decides_whether_a_mirror_image_is_found():
    flipped = [scene(index, flipped=True) for index in range(10, 15)]
    both, one_way = (hf.train_detector(SCENES, mirror).detector for mirror in (True, False))
    assert scored(both, flipped).above(both.threshold).hits == 5
    assert scored(one_way, flipped).above(one_way.threshold).hits == 0


def test_a_picture_with_no_boxes_gives_negatives():
    lookalikes = [hf.Scene("empty", scene(index, flipped=True).image) for index in range(20, 24)]
    best = [
        hf.train_detector(scenes).detector.detect(lookalikes[0].image, -np.inf).scores[0]
        for scenes in (SCENES, SCENES + lookalikes)
    ]
    assert best[1] < best[0] - 0.3


@pytest.mark.parametrize("ignored", [True, False])
def test_ignored_boxes_are_never_negatives(monkeypatch, ignored):
    crowd = scene(30)
    crowd = hf.Scene("crowd", crowd.image, ignored=crowd.boxes if ignored else np.empty((0, 4)))
    taken = []

    def watch(module, name, parts):
        real = getattr(module, name)

        def watched(subject, scenes, *arguments, **options):
            result = real(subject, scenes, *arguments, **options)
            boxes, picture = parts(result)
            taken.append(boxes[[scenes[index].name == "crowd" for index in picture]])
            return result

        monkeypatch.setattr(module, name, watched)

    watch(own_objects, "negative_boxes", tuple)
    watch(training, "hard_negatives", lambda mined: (mined.boxes, mined.picture))
    hf.train_detector([*SCENES, crowd])
    boxes, wedge = np.vstack(taken), scene(30).boxes
    on_it = (hf.iou(boxes, wedge) >= 0.3) | (share_inside(boxes, wedge) > 0.5)
    assert len(boxes) and on_it.any() != ignored


@pytest.mark.parametrize("upright", [False, True])
def test_long_boxes_get_a_long_window(upright):
    scenes = [scene(index, (771, 61), (300, 1000)) for index in range(8)]
    if upright:
        scenes = [hf.Scene(s.name, s.image.T, s.boxes[:, [1, 0, 3, 2]]) for s in scenes]
    detector = hf.train_detector(scenes[:5], mirror=False).detector
    assert detector.recipe.size == ((12, 152) if upright else (152, 12))
    assert scored(detector, scenes[5:]).ap == 100


@pytest.mark.parametrize(
    ("box", "says"),
    [
        ([2, 4, 112, 16], "110×12 box at 2, 4 is ignored: it is much wider"),
        ([2, 4, 14, 94], "12×90 box at 2, 4 is ignored: it is much taller"),
        ([5, 5, 7, 7], "2×2 box at 5, 5 is ignored: it is smaller than 10×10 px"),
        ([500, 500, 540, 540], "40×40 box at 500, 500 is ignored: it lies mostly outside"),
    ],
)
def test_an_odd_box_is_named_and_not_fatal(cli, box, says):
    squares = [scene(index, (40, 40)) for index in range(5)]
    squares[2] = replace(squares[2], boxes=np.vstack([squares[2].boxes, box]))
    result = cli("train", saved(squares), "--output", "m.npz")
    assert result.status == 0 and result.err.count("\n") == 1
    assert result.err.startswith(f"2.png: the {says}")
    recipe = hf.load("m.npz").recipe
    assert recipe.size == (40, 40) and max(recipe.scales) == 1
    assert preparing.survey(squares).scenes[2].ignored.tolist() == [box]


@pytest.mark.parametrize(("long", "standing"), [(64, 20), (200, 15), (200, 25)])
def test_standing_and_lying_objects_are_all_learned(long, standing):
    shapes = [(20, long)] * standing + [(long, 20)] * (30 - standing)
    labels = preparing.survey([scene(i, size, (220, 220)) for i, size in enumerate(shapes)])
    assert (labels.objects, labels.aspect, labels.notes) == (30, 1, [])


def test_objects_that_fill_their_pictures_get_advice():
    close = [scene(index, (100, 96), (100, 100)) for index in range(4)]
    assert "add pictures" in preparing.survey(close).notes[0]
    assert not preparing.survey([*close, hf.Scene("none", SCENES[0].image)]).notes


def test_pictures_smaller_than_the_window():
    tiny = [scene(index, (12, 12), (32, 32)) for index in range(10)]
    assert scored(hf.train_detector(tiny[:5]).detector, tiny[5:]).ap > 80


def test_large_photos_are_shrunk_and_the_model_works_at_full_size(monkeypatch):
    large = [scene(index, (480, 240), (900, 1200)) for index in range(6)]
    seen, real = [], own_objects.objects_of
    monkeypatch.setattr(own_objects, "objects_of", lambda given: seen.extend(given) or real(given))
    detector = hf.train_detector(large[:5]).detector
    assert max(one.image.size for one in seen) < large[0].image.size / 5
    assert scored(detector, large[5:]).above(detector.threshold).hits == 1


def test_small_objects_are_enlarged():
    small = [scene(index, (24, 12), (48, 64)) for index in range(10)]
    assert scored(hf.train_detector(small[:5]).detector, small[5:]).ap == 100


def test_the_held_out_figures_come_from_pictures_that_were_not_trained_on(monkeypatch):
    fits, real = [], own_objects.objects_of
    monkeypatch.setattr(own_objects, "objects_of", lambda given: fits.append(given) or real(given))
    blank = [hf.Scene(f"blank {index}", np.zeros((50, 70), np.uint8)) for index in range(5)]
    trained = hf.train_detector(SCENES + OTHERS + blank)
    first, last = ({one.name for one in scenes} for scenes in fits)
    assert len(trained.held_out) == 3 and trained.evaluation.objects == 2
    assert last - first == set(trained.held_out) and len(last) == 15


@pytest.mark.parametrize("size", [(48, 24), (230, 18), (14, 14)])
def test_many_objects_bring_networks(monkeypatch, size):
    monkeypatch.setattr(own_objects, "TEMPLATE_UNDER", own_objects.NETWORKS_FROM)
    scenes = [scene(index, size, (80, size[0] + 60)) for index in range(25)]
    trained = hf.train_detector(scenes[:20], mirror=False)
    hf.save(trained.detector, "m.npz")
    model = hf.load("m.npz")
    assert [*trained.tried] == ["one network", "two networks"] and model.network
    assert bool(model.stages) == (trained.kept == "two networks")
    assert scored(model, scenes[20:]).ap > 90


def test_a_stage_is_kept_unless_it_does_worse_on_held_out_pictures():
    def result(found):
        return hf.evaluate(
            [(one.boxes[: i < found], [1][: i < found]) for i, one in enumerate(SCENES)], SCENES
        )

    assert own_objects._best({"one": result(4), "two": result(3)}) == "one"
    assert own_objects._best({"one": result(4), "two": result(5)}) == "two"


def test_objects_at_any_angle_are_noticed():
    upright, turned = (course.key_scenes(20, tilt=tilt) for tilt in (12, 180))
    assert choosing.upright_share(turned) < choosing.UPRIGHT < choosing.upright_share(upright)


def test_colour_arrays_lists_and_tiny_pictures():
    given = [hf.Scene(s.name, np.dstack([s.image / 255] * 3), s.boxes.tolist()) for s in SCENES]
    given.append(hf.Scene("dot", np.zeros((1, 1), np.uint8)))
    assert scored(hf.train_detector(given).detector, OTHERS).ap == 100


@pytest.mark.parametrize(
    ("scenes", "says"),
    [
        ([], "no object"),
        ([hf.Scene("a", SCENES[0].image)], "no object"),
        (SCENES[:1], "at least two pictures"),
        ([replace(s, boxes=resized(s.boxes, 0.1)) for s in SCENES], "smaller than 10×10"),
        ([replace(s, boxes=s.boxes * np.nan) for s in SCENES], "0.png: a box must be finite"),
        ([scene(index, (800, 20), (50, 900)) for index in range(2)], "the limit is 32"),
    ],
)
def test_labels_that_cannot_be_learned(no_decoding, scenes, says):
    with pytest.raises(hf.HogfaceError, match=says):
        hf.train_detector(scenes)


def test_too_many_pixels_are_refused_from_the_headers(cli, no_decoding):
    for index in range(100):
        write(f"{index}.pgm", "P5 4000 3000 255\n")
    rows = [f"{index}.pgm 1 1 40 40" for index in range(100)]
    result = cli("train", write("labels.txt", "\n".join(rows)), "--output", "m.npz")
    assert result.status == 1 and "1,200 MP, and the limit is 1,000 MP" in result.err


@pytest.mark.parametrize(("kept", "says"), [(None, "--pictures"), (200, "cut short")])
def test_a_missing_or_damaged_picture_is_named(cli, kept, says):
    labels, picture = saved(), Path("3.png")
    picture.write_bytes(picture.read_bytes()[:kept]) if kept else picture.unlink()
    result = cli("train", labels, "--output", "m.npz")
    assert result.status == 1 and result.err.count("\n") == 1
    assert "3.png" in result.err and says in result.err and not Path("m.npz").exists()


@pytest.mark.parametrize(
    ("output", "says"),
    [
        (["labels.csv"], "not a hogface model file"),
        (["labels.csv", "--overwrite"], "not a hogface model file"),
        (["."], "is a folder"),
        (["labels.csv/m.npz"], "cannot write"),
        (["linear"], "the shipped model"),
    ],
)
def test_the_output_is_checked_before_training(cli, no_decoding, output, says):
    before = Path(saved()).read_bytes()
    result = cli("train", "labels.csv", "--output", *output)
    assert result.status == 1 and says in result.err
    assert Path("labels.csv").read_bytes() == before


def test_a_model_is_replaced_only_when_asked(cli):
    hf.save(hf.load("linear"), "m.npz")
    assert cli("train", saved(), "--output", "m.npz").status == 1
    assert hf.load("m.npz").recipe == hf.load("linear").recipe
    assert cli("train", saved(), "--output", "m.npz", "--overwrite").status == 0
    assert hf.load("m.npz").recipe.size == (56, 28)


def test_key_scenes_are_seeded_and_their_boxes_hold_the_keys():
    right, again, other = (course.key_scenes(5, seed) for seed in (0, 0, 1))
    assert np.array_equal(right[0].image, again[0].image)
    assert not np.array_equal(right[0].image, other[0].image)
    assert [len(one.boxes) > 0 for one in right] == [True] * 4 + [False]
    with pytest.raises(hf.HogfaceError, match="pointing"):
        course.key_scenes(1, pointing="up")
    trained = hf.train_detector(course.key_scenes(15), mirror=False)
    assert scored(trained.detector, other).ap > 50
