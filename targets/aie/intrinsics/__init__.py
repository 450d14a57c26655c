"""The intrinsics that both cores have, and the families from which each draws its own."""
