"""The game loop: stories, cases, verdicts and what they earn."""
