"""Puts a question to a model: a sync or async callable, or anything with `invoke`."""

import asyncio
from collections.abc import Coroutine
from inspect import isawaitable, iscoroutine, iscoroutinefunction
from typing import Any

from parsewright_kit.wrapping import Step


def is_model(llm: Any) -> bool:
    return callable(getattr(llm, "invoke", llm))


def ask(llm: Any, question: str | list[Any]) -> Step:
    call = getattr(llm, "invoke", llm)

    def wait() -> Any:
        reply = call(question)
        return _run_to_the_end(reply) if iscoroutine(reply) else reply

    async def await_() -> Any:
        acall = getattr(llm, "ainvoke", call)
        if iscoroutinefunction(acall):
            return await acall(question)
        reply = await asyncio.to_thread(acall, question)
        return await reply if isawaitable(reply) else reply

    return Step(wait, await_)


def _run_to_the_end(reply: Coroutine[Any, Any, Any]) -> Any:
    if not _is_in_event_loop():
        return asyncio.run(reply)
    reply.close()
    raise TypeError("the model is async and an event loop is running: await aparse() instead")


def _is_in_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
