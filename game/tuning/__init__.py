"""What an admin can change while the game runs."""
