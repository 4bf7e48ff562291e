"""Who plays: sessions, accounts, standing, points and progress."""
