"""The passes from selected code to scheduled bundles."""
