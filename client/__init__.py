"""What people touch: commands, screens, bots and reports."""
