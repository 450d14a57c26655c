"""The types and functions that kernels for both cores are written with, under the names of Peano's headers."""
