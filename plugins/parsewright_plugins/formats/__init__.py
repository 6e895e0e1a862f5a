"""Parsers that read one format each."""
