"""Where the face is in an LFW portrait."""

#: The side of a portrait as it is stored, in pixels.
PORTRAIT = 125

#: Boxes in a portrait: all of it, LFWcrop's tight crop, and the head as the Caltech faces frame it.
FRAMINGS = {
    "whole": (0.0, 0.0, 125.0, 125.0),
    "tight": (41.5, 46.0, 83.0, 87.5),
    "head": (29.0, 30.5, 97.0, 98.5),
}
