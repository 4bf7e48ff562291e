"""What the votes say of Watson's modules, rules and senses, and what he learns from that."""
