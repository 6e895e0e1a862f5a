"""Scores an answer from 1 to 5, with a reason.

python judge.py http://127.0.0.1:8089/v1 smollm2
"""

import sys

from openai import OpenAI
from pydantic import BaseModel, Field

from parsewright import FieldsOutputParser, OpenAIChat, RetryWithErrorOutputParser


class Verdict(BaseModel):
    score: int = Field(ge=1, le=5)
    reason: str


PARSER = FieldsOutputParser(pydantic_object=Verdict)


def judge(client: OpenAI, model: str, question: str, answer: str) -> Verdict:
    chat = OpenAIChat(client, model, temperature=0, max_tokens=200)
    task = (
        f"Question: {question}\nAnswer: {answer}\n\nScore the answer from 1 (wrong) to 5 (right)."
    )
    prompt = f"{task}\n{PARSER.get_format_instructions()}"
    retry = RetryWithErrorOutputParser.from_llm(chat, PARSER, max_retries=2)
    return retry.parse_with_prompt(chat(prompt), prompt)


if __name__ == "__main__":
    client = OpenAI(base_url=sys.argv[1], api_key="none")
    print(judge(client, sys.argv[2], "What is the capital of France?", "Paris"))
