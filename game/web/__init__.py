"""What all routes share: the application, its guards and its background work."""
