"""English. This table names every role and text that another may have."""

from parsewright import Language, hookimpl

_CANNOT = (
    "(can't|cant|cannot|can not|couldn't|could not|won't|will not|unable to|not able to"
    "|not sure|must decline|(don't|do not) (have|know|see))"
)

WORDS = {
    # Labels
    "answer": "answer, verdict, conclusion, decision",
    "result": "result, output, response, version, json, xml, yaml, list",
    "final": "final, corrected, revised, updated, fixed, actual",
    "corrected": "corrected",
    "example": "example(s|), e.g., for instance, sample, template, input, incorrect",
    "envelopes": "answer, data, items, list, output, response, result(s|)",
    # Grammar
    "articles": "the, a, an",
    "subjects": "i, here, below, let",
    "copulas": "is, are, was, were, be, would be",
    "yields": "get(s|), give(s|), return(s|)",
    "and": "and",
    "or": "or",
    "joiners": "plus, to, then, with",
    "contrasts": "but, however",
    "yes": "yes",
    "no": "no",
    "et_cetera": "etc, and so (on|forth)",
    "citing": "see, in, by, per, to, ref(s|), references, source(s|), studies",
    "tag_names": "tag(s|)",
    # Refusals
    "refusals": f"""(i|i'm|im|i am|we) {_CANNOT}, i apologi(s|z)e, (my |)apologies, unfortunately,
        as an ai, unable to, cannot *""",
    "regrets": "(i'm|im|i am|) (so|very|really|) (sorry|afraid)",
    "apologies": """((i|i'm|im|i am) (sorry|apolog*)|my apolog*|sorry|apolog*)(,|) about,
        ((i|i'm|im|i am) (sorry|apolog*)|my apolog*|sorry|apolog*)(,|) for (the|any|my|that)""",
    "requests": """(please|could you|can you) (paste|provide|send|share),
        (i|i'll|i will) need (the|a|an|your|more|some|you)""",
    # Small talk
    "assent": "sure( thing|), certainly, of course, absolutely, okay, ok, alright, no problem",
    "chatter": """below (is|are), here('s| is| are| you go| they are| it is), the following, let me,
        (i |)hope (this|that|it|these), feel free, (if|would|do) you, anything else, is there,
        need more, please (let|note|tell|feel), sorry (about|for), note that, as requested,
        based on, according to, (these|those) are, that's (all|it|the)""",
    "wishes": "enjoy, good luck, thanks, thank you, happy *",
    "notes": "note",
    # Taking back
    "hesitations": """actually, wait, hmm*, oops, sorry, no(,|!) (wait|that|sorry), hold on,
        on second thought(s|)""",
    "changes": """should(n't|) (be|have), wrong, mistake, incorrect, not (right|correct), forgot,
        missed, instead, drop, remove, i mean(t|), opposite, redo, fix, so:""",
    "retractions": """correction, scratch that, i take (that|it) back, just kidding,
        ignore (that|the above), (that|this)('s| is| was) (wrong|incorrect|not right)""",
    "disowning": "(do not|don't|never) (use|write|send|return), instead of, rather than",
    "supposing": "for (example|instance), e.g., such as, would, format",
}

TEXTS = {
    "string": "Reply in plain text.",
    "enum": "Pick one: {options}",
    "boolean": "Reply with only {yes} or {no}.",
    "datetime": "Reply with only the date, written as {format}",
    "list.comma-separated": "List only the items, separated by commas.",
    "list.numbered": "Reply with a numbered list, one item per line.",
    "list.bulleted": 'List each item on a "- " line.',
    "json": "Reply in JSON.",
    "typed": "Reply with only {syntax} of this form, filled in:",
    "yaml": "Reply with only YAML that has this structure, filled in:",
    "xml": "Reply with only XML, in one root element.",
    "xml.tags": " Use these tags: {tags}. Close each tag.",
    "xml.repeat": "repeat for each",
    "outline.optional": "optional",
    "outline.or": " or ",
    "outline.as above": "<{value}, as above>",
    "outline.uniqueItems": "no repeats",
    "outline.multipleOf": "multiple of {value}",
    "outline.minLength": "at least {value} characters",
    "outline.maxLength": "at most {value} characters",
    "outline.pattern": "matches {value}",
    "outline.minItems": "at least {value} items",
    "outline.maxItems": "at most {value} items",
    "outline.x-decimal-places": "at most {value} decimal places",
    "regex": "Reply with text that matches this regular expression:\n{pattern}",
    "regex.lines": "Reply with these lines, writing each value after its label:\n{lines}",
    "regex.no value": "Where there is no value, write {value}",
    "tools": "Write each tool call as {form}",
    "tools.heading": "Tools:",
    "parts": "Reply in {count} parts, in this order, with a blank line between them.",
    "parts.each": "For part {number}: {instructions}",
    "fix": "This reply could not be read:\n{completion}\n\nThe problem: {error}\n\n"
    "Write the reply again with the problem corrected. Keep its data.\n{instructions}",
    "retry": "An earlier reply to the request below could not be read:\n{completion}\n\n"
    "Answer the request again.\n\n{prompt}",
    "retry with error": "An earlier reply to the request below could not be read:\n{completion}\n\n"
    "The problem: {error}\n\nAnswer the request again.\n\n{prompt}",
}


@hookimpl
def parsewright_languages() -> list[Language]:
    return [Language("en", WORDS, TEXTS)]
