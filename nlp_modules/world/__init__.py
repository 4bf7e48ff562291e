"""What the time, place and knowledge modules know of the world."""
