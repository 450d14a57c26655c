"""Machine IR: its data structure, reader and printer."""
