"""Asks, streams, parses and retries against any OpenAI-compatible server.

    python docs/examples/live.py URL MODEL

It needs the `openai` extra, and OPENAI_API_KEY if the server wants a key.
"""

import argparse
import os

from openai import OpenAI
from pydantic import BaseModel, Field

from parsewright import OpenAIChat, PydanticOutputParser, RetryWithErrorOutputParser


class Student(BaseModel):
    name: str
    age: int = Field(description="in years")
    subjects: list[str]


cli = argparse.ArgumentParser(description=__doc__)
cli.add_argument("url")
cli.add_argument("model")
args = cli.parse_args()

client = OpenAI(base_url=args.url, api_key=os.environ.get("OPENAI_API_KEY", "none"))
parser = PydanticOutputParser(pydantic_object=Student)
prompt = (
    "Extract the details from this text: Nadia Brook is 21 and studies geology and French.\n\n"
    + parser.get_format_instructions()
)


def ask(max_tokens=100, stream=False):
    return client.chat.completions.create(
        model=args.model,
        messages=[{"role": "user", "content": prompt}],
        temperature=0,
        max_tokens=max_tokens,
        stream=stream,
    )


print("Whole reply:")
print(" ", parser(ask()))

print("Streamed:")
for snapshot in parser.parse_stream(ask(stream=True)):
    print(" ", snapshot)

print("Cut off after 8 tokens, then retried:")
chat = OpenAIChat(client, args.model, temperature=0, max_tokens=100)
retrying = RetryWithErrorOutputParser.from_llm(chat, parser, max_retries=2)
print(" ", retrying.parse_with_prompt(ask(max_tokens=8), prompt))
