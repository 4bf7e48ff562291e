"""For admins: the game's health, and what the votes say of the tools that Watson is built on."""
