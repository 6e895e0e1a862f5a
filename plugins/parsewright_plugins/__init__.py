"""The built-in parsers. Each is a plugin that uses only what a third party could."""
