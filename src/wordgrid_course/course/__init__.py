"""A course folder and its assignments: their files, settings, deadlines and students."""
