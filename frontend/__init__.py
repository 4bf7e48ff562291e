"""Templates, styles and scripts of the game's pages."""
