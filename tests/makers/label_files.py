"""One box, (10, 20, 50, 80) in a picture 200 px wide and 100 high, in every label format."""

import json
from pathlib import Path

from PIL import Image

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


def formats(stem="a"):
    """For each format, a file's name and text."""
    name = f"{stem}.jpg"
    return {
        "course": ("truth.txt", f"{name} 11 21 50 80\n"),
        "csv": ("truth.csv", f"image,x0,y0,x1,y1\n{name},10,20,50,80\n"),
        "voc": (f"{stem}.xml", voc(name)),
        "coco": ("truth.json", coco(name)),
        "yolo": (f"{stem}.txt", "0 0.15 0.5 0.2 0.6\n"),
        "imglab": ("truth.xml", imglab(name)),
    }


def write(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def picture(name="a.jpg"):
    Image.new("L", (200, 100)).save(write(name, ""))
    return Path(name)
