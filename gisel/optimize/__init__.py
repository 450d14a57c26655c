"""The small passes that tidy selected code, on any target."""
