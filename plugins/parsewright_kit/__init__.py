"""What the built-in parsers are made of. Any plugin may use the names that its modules export."""
