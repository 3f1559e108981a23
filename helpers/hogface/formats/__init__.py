"""Scenes, and the files that hold labels, detections and overlays."""
