"""The built-in rule sets, as the same TOML that anyone can write."""
