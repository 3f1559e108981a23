"""Plumbing: errors, files, folders, threads, progress bars and compiling."""
