"""The built-in targets: data and rules, no engines."""
