"""What is known about language: stories, clauses, and the modules that transform them."""
