"""What the modules that swap a word draw on: categories, substitutes, contrasts and lexical sets."""
