"""What AIE2P and AIE2PS share."""
