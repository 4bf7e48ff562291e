"""The notation in which verb-frame and multiword rules are written."""
