"""One box, (10, 20, 50, 80) in a picture 200 px wide and 100 high, in every label format."""

import csv
import io
import json
from pathlib import Path
from urllib.parse import quote

from PIL import Image

from hogface import read_labels

BOX = [10, 20, 50, 80]


def voc(name="a.jpg", objects=(("face", 11, 21, 50, 80, 0),), size=(200, 100)):
    item = (
        "<object><name>{}</name><bndbox><xmin>{}</xmin><ymin>{}</ymin><xmax>{}</xmax>"
        "<ymax>{}</ymax></bndbox><difficult>{}</difficult></object>\n"
    )
    return (
        f"<annotation>\n<filename>{name}</filename>\n"
        f"<size><width>{size[0]}</width><height>{size[1]}</height></size>\n"
        f"{''.join(item.format(*values) for values in objects)}</annotation>\n"
    )


def coco(name="a.jpg", annotations=({},), size=(200, 100)):
    usual = {"image_id": 0, "category_id": 0, "bbox": [10, 20, 40, 60], "iscrowd": 0}
    document = {
        "images": [{"id": 0, "file_name": name, "width": size[0], "height": size[1]}],
        "annotations": [usual | changes for changes in annotations],
        "categories": [{"id": 0, "name": "face"}, {"id": 1, "name": "cat"}],
    }
    return json.dumps(document, indent=1)


def imglab(name="a.jpg", extra=""):
    return (
        f"<dataset><images>\n<image file='{name}'>\n"
        f"<box top='20' left='10' width='40' height='60'/>{extra}\n</image></images></dataset>\n"
    )


def cvat(name="a.jpg", shape='box xtl="10" ytl="20" xbr="50" ybr="80"'):
    return (
        f'<annotations><version>1.1</version>\n<image id="0" name="{name}" width="200" '
        f'height="100">\n<{shape} label="face"/>\n</image></annotations>\n'
    )


def labelme(name="a.jpg", shapes=({},)):
    usual = {"label": "face", "points": [[50, 80], [10, 20]], "shape_type": "rectangle"}
    document = {"shapes": [usual | shape for shape in shapes], "imagePath": name}
    return json.dumps(document | {"imageHeight": 100, "imageWidth": 200}, indent=1)


def table(*rows):
    """CSV, in which a list or a dictionary is a cell of JSON."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [json.dumps(cell) if isinstance(cell, list | dict) else cell for cell in row]
        for row in rows
    )
    return text.getvalue()


STUDIO_BOX = {"x": 5, "y": 20, "width": 20, "height": 60, "rectanglelabels": ["face"]}
STUDIO_SIZE = {"original_width": 200, "original_height": 100}


def label_studio(name="a.jpg", shape=STUDIO_BOX | STUDIO_SIZE):
    header = ["annotation_id", "annotator", "id", "image", "label", "lead_time"]
    return table(header, [1, 1, 1, f"/data/local-files/?d={quote(name)}", [shape], 3.5])


VIA_BOX = {"name": "rect", "x": 10, "y": 20, "width": 40, "height": 60}


def via(name="a.jpg", shape=VIA_BOX):
    header = "filename file_size file_attributes region_count region_id region_shape_attributes"
    return table([*header.split(), "region_attributes"], [name, 9, {}, 1, 0, shape, {"is": "face"}])


def formats(stem="a"):
    """For each format, a file's name and text."""
    name = f"{stem}.jpg"
    task = {
        "data": {"image": name},
        "annotations": [{"result": [STUDIO_SIZE | {"value": STUDIO_BOX}]}],
    }
    regions = [{"shape_attributes": VIA_BOX, "region_attributes": {}}]
    centred = {"label": "face", "coordinates": {"x": 30, "y": 50, "width": 40, "height": 60}}
    makesense = (
        "label_name,bbox_x,bbox_y,bbox_width,bbox_height,image_name,image_width,image_height"
    )
    return {
        "course": ("truth.txt", f"{name} 11 21 50 80\n"),
        "csv": ("truth.csv", f"image,x0,y0,x1,y1\n{name},10,20,50,80\n"),
        "voc": (f"{stem}.xml", voc(name)),
        "coco": ("truth.json", coco(name)),
        "yolo": (f"{stem}.txt", "0 0.15 0.5 0.2 0.6\n"),
        "imglab": ("truth.xml", imglab(name)),
        "cvat": ("annotations.xml", cvat(name)),
        "labelme": (f"{stem}.json", labelme(name)),
        "label-studio": ("truth.csv", label_studio(name)),
        "label-studio-json": ("truth.json", json.dumps([task], indent=1)),
        "via": ("truth.csv", via(name)),
        "via-json": (
            "truth.json",
            json.dumps({f"{name}9": {"filename": name, "regions": regions}}),
        ),
        "makesense": ("truth.csv", f"{makesense}\nface,10,20,40,60,{name},200,100\n"),
        "createml": (f"{stem}.json", json.dumps([{"image": name, "annotations": [centred]}])),
        "wider": ("truth.txt", f"{name}\n1\n10 20 40 60 0 0 0 0 0 0 \n"),
    }


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def boxes(*arguments, **options):
    """The boxes that `read_labels` gives, by the name of their picture."""
    return {s.name: s.boxes.round(6).tolist() for s in read_labels(*arguments, **options)}


def picture(name="a.jpg", shade=0):
    Image.new("L", (200, 100), shade).save(write(name, ""))
    return Path(name)
