"""Experiments on the workbook's data, with their results cached."""
