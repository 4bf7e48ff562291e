"""The application: players, play, the dataset and the command line."""
