"""Keeping abuse away from players: screening, reports, the queue and bans."""
