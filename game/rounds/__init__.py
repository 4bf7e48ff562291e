"""The short rounds between cases: "Picture the scene" and "What did you mean, Holmes?"."""
