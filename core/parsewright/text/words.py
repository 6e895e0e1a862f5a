"""Patterns that tell an answer from the talk around it. Their words come from the languages."""

from parsewright.language import WordPattern

# An apology for a slip declines nothing, unless a contrast follows.
_MERE_APOLOGY = r"[:apologies:][^.,;:!\n。，：！]{0,80}+\W*+(?![:contrasts:])"

REFUSAL = WordPattern(
    rf"\W*+(?:{_MERE_APOLOGY})?+(?:[:refusals softeners:]|[:regrets:](?=[,.! ]+\w))"
)
"""Matches a text that opens as a refusal does."""

CHATTER = WordPattern(
    r"[\W_]*+(?:[:chatter:]|[:assent:](?:[!.:，。！]|, [:chatter subjects articles:])"
    r"|[:wishes:][!.！。]|[:notes:][:：])"
)
"""Matches a line that speaks to the reader rather than giving data."""

SIGN_OFF = WordPattern(r"[\W_]*+(?:[:farewells:]|[:wishes:][!.！。])")
"""Matches a line that takes leave of the reader."""
