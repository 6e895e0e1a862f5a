"""How models mark their reasoning, and the end of a turn."""

from parsewright import ModelFamily


def _tags(*names: str) -> list[tuple[str, str]]:
    return [(f"<{name}>", f"</{name}>") for name in names]


def _harmony(*headers: str) -> list[tuple[str, str]]:
    """A message ends with a token or, where that was stripped, with the next header."""
    return [(header, end) for header in headers for end in ("<|end|>", "<|call|>", _HEADER)]


_CHATML_ENDS = ["<|im_end|>", "<|endoftext|>"]
_COMMAND_ENDS = ["<|END_OF_TURN_TOKEN|>", "<EOS_TOKEN>"]
_GEMMA_ENDS = ["<end_of_turn>", "<eos>", "<turn|>"]
_LLAMA_ENDS = ["<|eot_id|>", "<|eot|>", "<|end_of_text|>", "</s>"]
_HEADER = "<|channel|>*<|message|>"

FAMILIES = [
    ModelFamily("think tags", _tags("think", "thinking"), frames=_tags("answer", "response")),
    *(
        ModelFamily(f"{name} tags", _tags(name), unless_asked_for=name)
        for name in ("thought", "reasoning", "scratchpad")
    ),
    ModelFamily(
        "Harmony",
        _harmony("<|channel|>analysis<|message|>", "<|channel|>commentary<|message|>"),
        tokens=["<|start|>assistant", _HEADER, "<|end|>", "<|return|>", "<|call|>"],
        ends=["<|return|>"],
        preambles=[("analysis", "assistantfinal")],
    ),
    ModelFamily(
        "Harmony calls",
        _harmony("<|channel|>*to=*<|message|>", "<|start|>assistant to=*<|message|>"),
        unless_asked_for="tool_call",
    ),
    ModelFamily(
        "ChatML",
        tokens=["<|im_start|>assistant", *_CHATML_ENDS],
        ends=_CHATML_ENDS,
        starts=["<|startoftext|>"],
    ),
    ModelFamily(
        "Apertus",
        [("<|inner_prefix|>", "<|inner_suffix|>")],
        ["<|assistant_end|>"],
        ends=["<|assistant_end|>"],
    ),
    ModelFamily(
        "Apriel",
        [("[BEGIN REASONING]", "[BEGIN FINAL RESPONSE]")],
        tokens=["[END FINAL RESPONSE]"],
        preambles=[("Here are my reasoning steps:", "[BEGIN FINAL RESPONSE]")],
    ),
    ModelFamily(
        "Command",
        [("<|START_THINKING|>", "<|END_THINKING|>")],
        tokens=[
            *("<|START_RESPONSE|>", "<|END_RESPONSE|>", "<|START_TEXT|>", "<|END_TEXT|>"),
            *_COMMAND_ENDS,
        ],
        ends=_COMMAND_ENDS,
        starts=["<BOS_TOKEN>"],
    ),
    ModelFamily(
        "DeepSeek",
        tokens=["<｜end▁of▁sentence｜>"],
        ends=["<｜end▁of▁sentence｜>"],
        starts=["<｜begin▁of▁sentence｜>"],
    ),
    ModelFamily("ERNIE", _tags("ernie:think")),
    ModelFamily(
        "Gemma",
        [("<|channel>thought", "<channel|>")],
        _GEMMA_ENDS,
        ends=_GEMMA_ENDS,
        starts=["<bos>"],
    ),
    ModelFamily("GLM", tokens=["<|user|>", "<|observation|>"], starts=["<|assistant|>"]),
    ModelFamily(
        "Granite",
        preambles=[
            (f"{first} my thought process:", f"{second} my response:")
            for first in ("Here is", "Here's")
            for second in ("Here is", "Here's")
        ],
    ),
    ModelFamily(
        "Kimi",
        [("◁think▷", "◁/think▷"), ("<|open|>think<|sep|>", "<|close|>think<|sep|>")],
        tokens=["<|open|>response<|sep|>", "<|close|>response<|sep|>", "[EOS]"],
    ),
    ModelFamily(
        "Llama",
        tokens=["<|start_header_id|>assistant<|end_header_id|>", "<|eom_id|>", *_LLAMA_ENDS],
        ends=_LLAMA_ENDS,
        starts=["<s>", "<|begin_of_text|>"],
    ),
    ModelFamily("MiniMax", _tags("mm:think")),
    ModelFamily("Mistral", [("[THINK]", "[/THINK]")]),
    ModelFamily("OpenChat", tokens=["<|end_of_turn|>"], ends=["<|end_of_turn|>"]),
    ModelFamily("Seed", _tags("seed:think"), tokens=["<seed:eos>"], ends=["<seed:eos>"]),
    ModelFamily("T5", starts=["<pad>"]),
]
