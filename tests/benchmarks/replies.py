"""Generated replies for the speed benchmark."""

import json
import random
import re

import yaml
from pydantic import BaseModel

NUMBER = re.compile(r"-?\d[\d,]*(?:\.\d+)?")
LETTER = re.compile(r"\b[A-J]\b")
SIZES = {"300 B": 300, "5 KB": 5_000, "250 KB": 250_000}

_WORDS = [
    "harbour",
    "lantern",
    "café",
    "copper",
    "城市",
    "meadow",
    "über",
    "signal",
    "温度",
    "orchard",
    "quiet",
    "naïve",
]


class Item(BaseModel):
    id: int
    title: str
    price: float
    in_stock: bool
    tags: list[str]
    note: str | None


class Catalogue(BaseModel):
    shop: str
    items: list[Item]


def catalogue(size, seed=0):
    """Data whose JSON is about `size` bytes long."""
    draw = random.Random(seed)
    items, length = [], 0
    while length < size - 100:
        item = {
            "id": len(items) + 1,
            "title": " ".join(draw.choices(_WORDS, k=3)),
            "price": draw.randrange(100, 99999) / 100,
            "in_stock": draw.random() < 0.7,
            "tags": draw.choices(_WORDS, k=2),
            "note": draw.choice([None, " ".join(draw.choices(_WORDS, k=2))]),
        }
        items.append(item)
        length += len(clean(item).encode()) + 2
    return {"shop": "北岸 Goods", "items": items}


def clean(data):
    return json.dumps(data, ensure_ascii=False)


def fenced(data):
    return f"Here is the catalogue you asked for:\n\n```json\n{clean(data)}\n```\n\nAnything else?"


def bare_keys(value):
    if isinstance(value, dict):
        return "{" + "".join(f"{key}: {bare_keys(each)}, " for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + "".join(f"{bare_keys(each)}, " for each in value) + "]"
    return clean(value)


def _with_slip(data, old, new):
    text = clean(data)
    at = text.index(old, len(text) // 3)
    return text[:at] + new + text[at + len(old) :]


def trailing_comma(data):
    return _with_slip(data, '], "note"', ',], "note"')


def missing_comma(data):
    return _with_slip(data, '], "note"', '] "note"')


def comment(data):
    return _with_slip(data, '], "note"', '], /* if any */ "note"')


def unescaped_quotes(data):
    """The reply, and its value."""
    reply = _with_slip(data, '"tags": ["', '"tags": ["a "b" ')
    return reply, json.loads(reply.replace('a "b" ', 'a \\"b\\" '))


def as_yaml(data):
    return f"```yaml\n{yaml.safe_dump(data, allow_unicode=True, sort_keys=False)}```"


def as_xml(data):
    """The reply, and its value in LangChain's shape."""
    rows = [{key: str(item[key]) for key in ("id", "title", "price")} for item in data["items"]]
    rows = rows * 2
    cells = ("".join(f"<{key}>{text}</{key}>" for key, text in row.items()) for row in rows)
    body = "".join(f"<item>{each}</item>\n" for each in cells)
    value = {"shop": [{"item": [{key: text} for key, text in row.items()]} for row in rows]}
    return f"```xml\n<shop>\n{body}</shop>\n```", value


def in_chunks(text):
    return [text[start : start + 4] for start in range(0, len(text), 4)]


def working(length):
    """Reasoning, with the numbers, letters and labels that are no answer."""
    step = (
        "Step {0}: The number of crates in row {0} is {1}, and option A would need more.\n"
        "If we add the {2} that were left over, the total is {1} + {2} = {3}. Let me check "
        "that against the first row, since the van still has to be loaded.\n\n"
    )
    steps = (step.format(n, n * 7, n % 9, n * 7 + n % 9) for n in range(length // len(step)))
    return "".join(steps)
