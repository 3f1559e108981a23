"""Pictures, boxes, the pyramid and HoG."""
