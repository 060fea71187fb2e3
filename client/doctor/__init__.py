"""Why two computers cannot see each other: what is tried, and what it means."""
