"""Folds pointer arithmetic into loads and stores."""
