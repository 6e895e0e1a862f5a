"""Parsers that read through other parsers."""
