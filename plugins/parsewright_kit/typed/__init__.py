"""Fits data to a type, whatever format it was written in, and keeps types in specs."""

from parsewright_kit.typed.fitter import Fitter
from parsewright_kit.typed.json_parser import JsonParser
from parsewright_kit.typed.outline import Outline
from parsewright_kit.typed.parser import TypedParser
from parsewright_kit.typed.shapes import Children

__all__ = ["Children", "Fitter", "JsonParser", "Outline", "TypedParser"]
