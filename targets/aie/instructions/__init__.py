"""The families of machine instructions that both cores have. Each core's tables draw on them."""
