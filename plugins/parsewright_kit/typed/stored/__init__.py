"""A type as the JSON Schema in a spec, and back."""
