"""Extracts a receipt with a native schema, a check against its source, and a retry.

python receipt.py http://127.0.0.1:8089/v1 smollm2
"""

import sys
from collections.abc import Iterator
from typing import Any

from openai import OpenAI
from pydantic import BaseModel, ValidationInfo, field_validator

from parsewright import OpenAIChat, PydanticOutputParser, RetryWithErrorOutputParser


class Line(BaseModel):
    item: str
    price: float


class Receipt(BaseModel):
    shop: str
    lines: list[Line]
    total: float

    @field_validator("shop")
    @classmethod
    def is_in_the_source(cls, shop: str, info: ValidationInfo) -> str:
        if info.context and shop not in info.context["text"]:
            raise ValueError("copy the shop's name from the text")
        return shop


PARSER = PydanticOutputParser(pydantic_object=Receipt)


def extract(client: OpenAI, model: str, text: str) -> Iterator[Any]:
    """Yields partial receipts, and last a `Receipt`."""
    options = {"temperature": 0, "max_tokens": 300, **PARSER.request_options("openai")}
    request = f"Extract this receipt: {text}\n\n{PARSER.get_format_instructions()}"
    messages: Any = [{"role": "user", "content": request}]
    retry = RetryWithErrorOutputParser.from_llm(OpenAIChat(client, model, **options), PARSER)
    chunks = client.chat.completions.create(model=model, messages=messages, stream=True, **options)
    checked = retry.with_context({"text": text})
    return checked.parse_stream(chunks, partial_models=True, prompt=messages)


if __name__ == "__main__":
    client = OpenAI(base_url=sys.argv[1], api_key="none")
    for receipt in extract(
        client, sys.argv[2], "Corner Bakery. Rye loaf 3.20, bun 0.80. Total 4.00"
    ):
        print(receipt.shop, receipt.total)
