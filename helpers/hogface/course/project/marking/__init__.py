"""Marking hand-ins: running each apart from the others, scoring it, and reporting."""
