"""What has been collected, as pages and as a report."""
