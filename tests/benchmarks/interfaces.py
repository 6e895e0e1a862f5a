"""Times each provider's messages, each syntax of tool calls, and each parser's first call.

python tests/benchmarks/interfaces.py
"""

import json
import subprocess
import sys
from collections import deque
from functools import partial
from pathlib import Path

import replies
from timing import AS_INSTALLED, race, readable

import parsewright as pw

TESTS = Path(__file__).parents[1]
sys.path[:0] = [str(TESTS / "plugins"), str(TESTS / "plugins/providers")]
from test_models import FORMS  # noqa: E402
from test_providers import APIS, as_json  # noqa: E402

PROVIDERS = {
    "chat": "OpenAI chat",
    "responses": "OpenAI Responses",
    "claude": "Anthropic",
    "gemini": "Gemini",
    "bedrock": "Bedrock",
    "llama": "Ollama",
    "le_chat": "Mistral",
    "command": "Cohere",
    "chain": "LangChain",
}
ROW = {"type": "object", "properties": {"name": {"type": "string"}, "age": {"type": "integer"}}}
SCORE = {"_type": "regex", "regex": r"Score: (\d+)", "output_keys": ["score"]}
SHORT_REPLIES = [
    ({"_type": "string"}, "hello"),
    ({"_type": "boolean"}, "Yes, it is."),
    ({"_type": "enum", "values": [*"ABCD"]}, "So the answer is (B)."),
    ({"_type": "number"}, "Therefore, there are 7 of them."),
    ({"_type": "datetime"}, "It opened on May 3, 2024."),
    ({"_type": "comma-separated-list"}, "The trees are oak, ash, and elm."),
    ({"_type": "numbered-list"}, "Steps:\n\n1. Sand\n2. Prime\n3. Paint"),
    ({"_type": "json"}, 'It is {"name": "Ana", "age": 31,} as asked.'),
    ({"_type": "pydantic", "schema": ROW}, '```json\n{"name": "Ana", "age": 31}\n```'),
    ({"_type": "yaml", "schema": ROW}, "name: Ana\nage: 31"),
    ({"_type": "xml"}, "<person><name>Ana</name></person>"),
    ({"_type": "fields", "schema": ROW}, "Name: Ana\nAge: 31"),
    ({"_type": "rows", "schema": ROW}, "| name | age |\n|---|---|\n| Ana | 31 |"),
    ({"_type": "code"}, "Here it is:\n```sql\nSELECT 1\n```"),
    (SCORE, "Score: 9"),
    ({"_type": "regex_dict", "output_key_to_format": {"to": "To"}}, "To: Graz"),
    ({"_type": "combining", "parsers": [SCORE, {"_type": "json"}]}, 'Score: 9\n\n{"a": 1}'),
    ({"_type": "json_tools"}, '<tool_call>{"name": "go", "arguments": {"a": 1}}</tool_call>'),
]
FIRST_CALL = """
import json, sys, time, parsewright
spec, reply = json.loads(sys.argv[1])
parser, start = parsewright.load(spec), time.perf_counter()
parser.parse(reply)
print(time.perf_counter() - start)
"""


def seconds(*runs):
    times = race(dict(enumerate(runs)), lambda _: True)
    return [*times.values()]


def print_table(heads, rows):
    print(f"\n| {' | '.join(heads)} |\n|---|{'--:|' * (len(heads) - 1)}")
    for name, *times in rows:
        print(f"| {name} | {' | '.join(map(readable, times))} |", flush=True)


def streamed(parser, chunks):
    return lambda: deque(parser.parse_stream(chunks), maxlen=0)


def first_call(spec, reply):
    command = [sys.executable, "-c", FIRST_CALL, json.dumps([spec, reply])]
    return min(float(subprocess.check_output(command, env=AS_INSTALLED)) for _ in range(3))


def parser_rows():
    for spec, reply in SHORT_REPLIES:
        [later] = seconds(partial(pw.load(spec).parse, reply))
        yield f"`{spec['_type']}`", first_call(spec, reply), later


def provider_rows():
    parser, text = pw.JsonOutputParser(), replies.clean(replies.catalogue(300))
    pieces = replies.in_chunks(text)
    for api in APIS:
        if name := PROVIDERS.get(api.whole.__name__):
            message, chunks = api.whole(text, api.stopped), api.stream(pieces, api.stopped)
            runs = partial(parser, message), partial(parser, as_json(message))
            *whole, stream = seconds(*runs, streamed(parser, chunks))
            yield name, *whole, stream / len(pieces)


def tool_rows():
    parser = pw.JsonOutputToolsParser()
    for name, form in FORMS.items():
        reply = form("Meet at the station. " * 14)
        chunks = replies.in_chunks(reply)
        whole, stream = seconds(partial(parser.parse, reply), streamed(parser, chunks))
        yield name, whole, stream / len(chunks)


def main():
    print_table(["Parser", "First call in a process", "Later calls"], parser_rows())
    print_table(["Provider", "SDK object", "Its JSON", "A chunk"], provider_rows())
    print_table(["Tool-call syntax", "A call", "A chunk"], tool_rows())


if __name__ == "__main__":
    main()
