"""The workbook's data sets: getting them, loading them, and a small stand-in."""
