"""Readers of providers' messages. They go by shape, so no SDK is imported."""
