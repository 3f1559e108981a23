"""A plan says how to train a cascade: a linear template, then networks on its survivors."""

from dataclasses import dataclass, replace

from ..detection.recipe import Recipe
from ..detection.stages import Crop
from .augmentation import Augmentation
from .networks import Filters


@dataclass(frozen=True)
class Look:
    """One use of a trained network as a `Stage`, whose fields these are."""

    threshold: float
    carry: float = 0.0
    mirror: bool = False
    thin: float = 1.0


@dataclass(frozen=True)
class NetworkPlan:
    """One network of a cascade.

    hidden: its layers: `Filters`, then the widths of the dense ones.
    view: how it sees a box. With none, it reads the scan's HoG map.
    limits: how its training windows are disturbed.
    windows: how many it is trained on.
    looks: the stages that it serves as.
    rate, decay: the largest step of the optimiser, and the pull of the weights towards zero.
    """

    hidden: tuple[Filters | int, ...]
    view: Crop | None
    limits: Augmentation
    windows: int
    looks: tuple[Look, ...]
    rate: float = 0.003
    decay: float = 0.1


@dataclass(frozen=True)
class Plan:
    """A whole cascade.

    recipe: the template's window, features, negatives, λ and mining, the scan, and the seed.
    limits: how the template's training windows are disturbed.
    positives: how many disturbed positives the template is trained on.
    propose_above: the template's score over which a window goes on to the networks.
    networks: trained in turn, on the mistakes of the template and the networks that read the map.
    """

    recipe: Recipe
    limits: Augmentation
    positives: int
    propose_above: float = -0.6
    networks: tuple[NetworkPlan, ...] = ()

    def reduced(self, share: float) -> "Plan":
        """The same plan with only this share of the networks' training."""
        networks = [replace(one, windows=round(one.windows * share)) for one in self.networks]
        return replace(self, networks=tuple(networks))
