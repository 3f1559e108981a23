"""The course project: a student's own detector, its milestones, and its marking."""
