"""Stack frames: spill slots, the layout, and the code that opens and closes a frame."""
