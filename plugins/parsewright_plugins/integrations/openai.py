"""The official OpenAI client as a model for the fixing and retry parsers."""

import asyncio
from typing import Any

from parsewright_plugins.integrations import needs_extra

with needs_extra("openai", "OpenAIChat"):
    from openai import AsyncOpenAI, OpenAI


class OpenAIChat:
    """Sends a prompt to a chat model. `options` go to `chat.completions.create`.

    It gives the whole completion, so that a parser sees how the reply ended.
    """

    def __init__(self, client: OpenAI | AsyncOpenAI, model: str, **options: Any) -> None:
        if options.get("stream"):
            raise ValueError("OpenAIChat waits for whole replies; give a stream to parse_stream()")
        self.client = client
        self.model = model
        self.options = options

    def __call__(self, prompt: str | list[Any]) -> Any:
        """The completion, or with an async client an awaitable of it."""
        messages: Any = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
        create = self.client.chat.completions.create
        return create(model=self.model, messages=messages, **self.options)

    def invoke(self, prompt: str | list[Any]) -> Any:
        if isinstance(self.client, AsyncOpenAI):
            # Its connections belong to one event loop, so it cannot be run in a new one.
            raise TypeError("the client is async: await aparse(), or use openai.OpenAI")
        return self(prompt)

    async def ainvoke(self, prompt: str | list[Any]) -> Any:
        if isinstance(self.client, AsyncOpenAI):
            return await self(prompt)
        return await asyncio.to_thread(self, prompt)

    def __repr__(self) -> str:
        return f"OpenAIChat(model={self.model!r})"
