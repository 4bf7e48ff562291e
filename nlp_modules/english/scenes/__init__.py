"""The English of "Picture the scene": predicates, actions, and where candidates come from."""
