"""Random functions, taken through a compiler and the checker."""
