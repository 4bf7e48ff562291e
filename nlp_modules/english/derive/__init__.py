"""Derive verb-frame rules for rarer verbs from VerbNet, WordNet and FrameNet."""
