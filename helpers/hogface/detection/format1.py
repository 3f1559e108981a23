"""Reading model files of format 1, by turning their contents into those of format 2."""

from typing import Any

import numpy as np


def upgraded(description: dict[str, Any], stored: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """The description and the arrays as format 2 has them."""
    arrays = dict(stored)
    for stage in description["stages"]:
        stage["nms_iou"] = stage.pop("thin")
        if stage["scorer"]["kind"] == "network":
            _upgrade_network(stage["scorer"], arrays)
    return description | {"network": None}, arrays


def _upgrade_network(scorer: dict[str, Any], arrays: dict[str, Any]) -> None:
    """Dense layers become filters as large as their input, and a fourth box delta is added."""
    name, cells, layers = scorer["name"], np.array(scorer["cells"]), []
    for depth in range(scorer["layers"]):
        weights, pool = arrays[f"{name}_weights{depth}"], 1
        if weights.ndim == 2:
            weights = weights.reshape(*cells, -1, weights.shape[1])
        else:
            pool = scorer["pools"][depth]
        arrays[f"{name}_weights{depth}"], cells = weights, (cells - weights.shape[:2] + 1) // pool
        layers.append({"stride": 1, "pool": pool})
    scorer["layers"] = layers
    for part in "weights", "biases":
        last = arrays[key := f"{name}_{part}{len(layers) - 1}"]
        kept = last if last.shape[-1] == 4 else last[..., :1]  # other outputs were not used
        arrays[key] = np.insert(kept, 4, 0, axis=-1) if kept is last else kept
