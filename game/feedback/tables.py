"""What the votes say of Watson's rules."""
