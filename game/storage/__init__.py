"""The database: its tables and its transactions."""
