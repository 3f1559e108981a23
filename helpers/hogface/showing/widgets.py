"""Controls for trying detectors on a picture: an upload button and a threshold slider."""

import io
import math
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import ipywidgets
import numpy as np
from IPython.display import DisplayHandle, display
from numpy.typing import ArrayLike
from PIL import Image

from .._support.arrays import Pixels
from .._support.errors import HogfaceError
from ..detection.detector import Detector
from ..detection.own_detectors import DetectorLike, as_detector
from ..formats.overlay_files import draw_detections
from ..vision.boxes import Detections
from ..vision.images import as_grey
from .plots.detections import FEW
from .plots.style import as_shown

#: A picture is shown as large as fits in this width and height, so that a redraw is quick.
SHOWN = 800, 520

MIN_SIZES = (18, 24, 36, 72, 144)

#: Gives a control's label the room that it needs.
WIDE = {"description_width": "initial"}


class Explorer:
    """A picture with its detections, under controls that change them.

    `picture` is a file or an array, and `detectors` has detectors or plain functions by name. The
    picture is scanned once for each of them and each smallest size, down to the detector's floor,
    and the slider only chooses among those detections.

    Only the controls are widgets. The picture is an ordinary output that they update, so it
    stays in a saved notebook and in the HTML book.

    >>> len(hf.Explorer(image, {"linear": hf.load("linear")}).found)
    1
    """

    def __init__(
        self, picture: str | Path | ArrayLike, detectors: DetectorLike | Mapping[str, DetectorLike]
    ) -> None:
        if isinstance(detectors, list | tuple):  # of models' names, or of functions
            detectors = {getattr(one, "__name__", str(one)): one for one in detectors}
        named = detectors if isinstance(detectors, Mapping) else {"your detector": detectors}
        if not named:
            raise HogfaceError('name the detectors, as in {"default": hogface.load()}')
        self._detectors = {name: as_detector(one) for name, one in named.items()}
        self._outputs: list[tuple[DisplayHandle, DisplayHandle]] = []
        self._open(picture)

        sizes = {"the model's own": 0} | {f"{size} px": size for size in MIN_SIZES}
        first = "default" if "default" in named else next(iter(named))
        self.upload = ipywidgets.FileUpload(accept="image/*,.heic")
        self.model = ipywidgets.Dropdown(options=list(named), value=first, description="model")
        self.min_size = ipywidgets.Dropdown(options=sizes, description="smallest face", style=WIDE)
        self._slider_box = ipywidgets.VBox()
        self._fit_slider(self._detectors[first].threshold)

        self.upload.observe(self._on_upload, "value")
        self.model.observe(self._on_choice, "value")
        self.min_size.observe(self._on_choice, "value")

    @property
    def found(self) -> Detections:
        """The detections that are shown, in the pixels of the whole picture, `image`."""
        return self._everything.above(self.threshold.value)

    @property
    def _smallest(self) -> int | None:
        return self.min_size.value or None  # a dropdown shows None as a blank

    def _open(self, picture: str | Path | ArrayLike) -> None:
        shown = as_shown(picture)
        self.image: Pixels = as_grey(shown)
        colour = Image.fromarray(shown).convert("RGB")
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
        except Exception as error:  # raised in a widget's callback, it would reach only the log
            cause = error if isinstance(error, HogfaceError) else repr(error)
            self._everything, self._problem = Detections.join([]), f"✗ {cause}"
        known = np.append(self._everything.scores, [detector.floor, threshold])
        known = known[np.isfinite(known)] if np.isfinite(known).any() else np.zeros(1)
        step = 0.05 if np.ptp(known) > 2 else 0.01
        start = float(np.clip(threshold, known.min() - step, known.max()))
        # A new slider, because a browser would clamp the new value to the old slider's range. It
        # also rounds the value to whole steps from the left end.
        self.threshold = ipywidgets.FloatSlider(
            start,
            min=start - step * math.ceil((start - known.min()) / step + 0.5),
            max=math.floor(known.max()) + 1,
            step=step,
            description="threshold",
            layout={"width": f"min(100%, {SHOWN[0]}px)"},
            style=WIDE,
        )
        self.threshold.observe(lambda _: self._redraw(), "value")
        self._slider_box.children = [self.threshold]

    def _on_choice(self, change: Any) -> None:
        own = self._detectors[self.model.value].threshold
        self._say("Scanning…")
        self._fit_slider(self.threshold.value if change.owner is self.min_size else own)
        self._redraw()

    def _on_upload(self, change: Any) -> None:
        files = change.new
        if isinstance(files, Mapping):  # as ipywidgets 7 has them, which Colab uses
            files = [file | {"name": name} for name, file in files.items()]
        for file in files:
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
        detector = self._detectors[self.model.value]
        sizes = detector.searched_sizes(self.image.shape, self._smallest)
        searched = ", searched for faces of {:.0f} to {:.0f} px".format(*sizes) if sizes else ""
        if not sizes and isinstance(detector, Detector):
            searched = ", too small for any face that it looks for"
        return (
            f"{len(self.found)} of {len(self._everything)} boxes score over "
            f"{self.threshold.value:.2f} ({self.model.value}; {width}×{height} px{searched})"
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
        display(ipywidgets.VBox([choices, self._slider_box]))
        caption, picture = DisplayHandle(), DisplayHandle()
        caption.display({"text/plain": self._caption()}, raw=True)
        picture.display(self._drawn(), metadata=self._size(), raw=True)
        self._outputs.append((caption, picture))
