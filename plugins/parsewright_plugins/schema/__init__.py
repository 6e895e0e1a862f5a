"""Fits data to a type, whatever format it was written in, and keeps types in specs."""

from parsewright_plugins.schema.fitter import Fitter
from parsewright_plugins.schema.parser import TypedParser
from parsewright_plugins.schema.shapes import Children

__all__ = ["Children", "Fitter", "TypedParser"]
