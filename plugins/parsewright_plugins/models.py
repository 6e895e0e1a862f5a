"""The markers of open models."""

from parsewright import ModelFamily, hookimpl

_HEADER = "<|channel|>*<|message|>"
_ANALYSIS = "<|channel|>analysis<|message|>"

FAMILIES = [
    ModelFamily("think tags", reasoning=[("<think>", "</think>"), ("<thinking>", "</thinking>")]),
    ModelFamily(
        "Harmony",
        reasoning=[(_ANALYSIS, "<|end|>"), (_ANALYSIS, _HEADER)],
        tokens=["<|start|>assistant", _HEADER, "<|end|>", "<|return|>", "<|call|>"],
    ),
    ModelFamily(
        "ChatML",
        tokens=["<|im_start|>assistant", "<|im_end|>", "<|endoftext|>"],
        tool_calls=[("<tool_call>", "</tool_call>")],
    ),
    ModelFamily("Llama", tokens=["<|eot_id|>", "<|eom_id|>", "<|end_of_text|>", "</s>"]),
    ModelFamily("DeepSeek", tokens=["<｜end▁of▁sentence｜>"]),
    ModelFamily("Gemma", tokens=["<end_of_turn>", "<eos>"]),
]


@hookimpl
def parsewright_models() -> list[ModelFamily]:
    return FAMILIES
