"""Controls for trying detectors on a picture: an upload button and a threshold slider."""

import io
import math
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import ipywidgets
import numpy as np
from IPython.display import DisplayHandle, display
from numpy.typing import ArrayLike

from .._support.arrays import Pixels
from .._support.errors import HogfaceError
from ..detection.detector import Detector
from ..formats.overlay_files import draw_detections
from ..vision.boxes import Detections
from ..vision.images import as_grey, read_colour
from ..vision.pixels import flattened, picture_of
from .plots.detections import FEW

#: A picture is shown as large as fits in this width and height, so that a redraw is quick.
SHOWN = 800, 520

MIN_SIZES = (18, 24, 36, 72, 144)


class Explorer:
    """A picture with its detections, under controls that change them.

    `picture` is a file or an array. It is scanned once for each detector and smallest size, down
    to the detector's floor, and the slider only chooses among those detections.

    Only the controls are widgets. The picture is an ordinary output that they update, so it
    stays in a saved notebook and in the HTML book.
    """

    def __init__(self, picture: str | Path | ArrayLike, detectors: Mapping[str, Detector]) -> None:
        if not isinstance(detectors, Mapping) or not detectors:
            raise HogfaceError('name the detectors, as in {"default": hogface.load()}')
        self._detectors = dict(detectors)
        self._outputs: list[tuple[DisplayHandle, DisplayHandle]] = []
        self._open(picture)

        wide = {"style": {"description_width": "initial"}}
        sizes = {"the model's own": 0} | {f"{size} px": size for size in MIN_SIZES}
        first = "default" if "default" in detectors else next(iter(detectors))
        self.upload = ipywidgets.FileUpload(accept="image/*,.heic")
        self.model = ipywidgets.Dropdown(options=list(detectors), value=first, description="model")
        self.min_size = ipywidgets.Dropdown(options=sizes, description="smallest face", **wide)
        self.threshold = ipywidgets.FloatSlider(
            description="threshold", step=0.05, layout={"width": f"min(100%, {SHOWN[0]}px)"}, **wide
        )
        self._fit_slider(self._detectors[first].threshold)

        self.upload.observe(self._on_upload, "value")
        self.model.observe(self._on_choice, "value")
        self.min_size.observe(self._on_choice, "value")
        self.threshold.observe(lambda _: self._redraw(), "value")

    @property
    def found(self) -> Detections:
        """The detections that are shown, in the pixels of the whole picture, `image`."""
        return self._everything.above(self.threshold.value)

    @property
    def _smallest(self) -> int | None:
        return self.min_size.value or None  # a dropdown shows None as a blank

    def _open(self, picture: str | Path | ArrayLike) -> None:
        if isinstance(picture, str | os.PathLike):
            picture = read_colour(Path(picture).expanduser())
        self.image: Pixels = as_grey(picture)
        colour = flattened(picture_of(np.asarray(picture)), "RGB")
        fit = min(SHOWN[0] / colour.width, SHOWN[1] / colour.height)
        size = max(round(fit * colour.width), 1), max(round(fit * colour.height), 1)
        self._small = colour.resize(size, reducing_gap=2)
        self._scans: dict[tuple[str, int], Detections] = {}

    def _fit_slider(self, threshold: float) -> None:
        """Scan, unless that is done, and let the slider run from the floor to the best score."""
        detector, key = self._detectors[self.model.value], (self.model.value, self.min_size.value)
        try:
            if key not in self._scans:
                self._scans[key] = detector.detect(self.image, detector.floor, self._smallest)
            self._everything, self._problem = self._scans[key], ""
        except HogfaceError as error:  # raised in a widget's callback, it would reach only the log
            self._everything, self._problem = Detections.join([]), f"✗ {error}"
        best = float(self._everything.scores.max(initial=threshold))
        # In one message, or the browser clamps the old value to the new range and sends that back.
        with self.threshold.hold_sync(), self.threshold.hold_trait_notifications():
            self.threshold.min = min(detector.floor, threshold)
            self.threshold.max = math.floor(best) + 1
            self.threshold.value = threshold

    def _on_choice(self, change: Any) -> None:
        own = self._detectors[self.model.value].threshold
        self._say("Scanning…")
        self._fit_slider(self.threshold.value if change.owner is self.min_size else own)
        self._redraw()

    def _on_upload(self, change: Any) -> None:
        for file in change.new:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "upload")
                path.write_bytes(file["content"])
                try:
                    self._open(path)
                except HogfaceError as error:
                    self._say(f"✗ {error}".replace(str(path), file["name"]))
                else:
                    self._on_choice(change)

    def _caption(self) -> str:
        if self._problem:
            return self._problem
        height, width = self.image.shape
        sizes = self._detectors[self.model.value].searched_sizes(self.image.shape, self._smallest)
        searched = "faces of {:.0f} to {:.0f} px".format(*sizes) if sizes else "no size that fits"
        return (
            f"{len(self.found)} of {len(self._everything)} boxes score over "
            f"{self.threshold.value:.2f} ({self.model.value}; {width}×{height} px, "
            f"searched for {searched})"
        )

    def _drawn(self) -> dict[str, bytes]:
        picture, found, content = self._small.copy(), self.found, io.BytesIO()
        boxes = found.boxes * picture.width / self.image.shape[1]
        draw_detections(picture, Detections(boxes, found.scores), scores=len(found) <= 2 * FEW)
        picture.save(content, "JPEG", quality=85, subsampling=0)  # keeps thin lines yellow
        return {"image/jpeg": content.getvalue()}

    def _size(self) -> dict[str, Any]:
        """Told the size, a browser keeps the picture's place while it is being replaced."""
        return {"image/jpeg": {"width": self._small.width, "height": self._small.height}}

    def _say(self, text: str) -> None:
        for caption, _ in self._outputs:
            caption.update({"text/plain": text}, raw=True)

    def _redraw(self) -> None:
        for _, picture in self._outputs:
            picture.update(self._drawn(), metadata=self._size(), raw=True)
        self._say(self._caption())

    def _ipython_display_(self) -> None:
        choices = ipywidgets.HBox(
            [self.upload, self.model, self.min_size], layout={"flex_flow": "row wrap"}
        )
        display(ipywidgets.VBox([choices, self.threshold]))
        caption, picture = DisplayHandle(), DisplayHandle()
        caption.display({"text/plain": self._caption()}, raw=True)
        picture.display(self._drawn(), metadata=self._size(), raw=True)
        self._outputs.append((caption, picture))
