"""From a picture to scored boxes, and how good they are."""
