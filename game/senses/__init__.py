"""What the word round and researchers' files say about word senses, and verbs' lexical sets."""
