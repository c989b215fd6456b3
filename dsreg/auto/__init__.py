"""method="auto": propose rotations, judge them without labels, and say which latents to trust."""
