"""How models mark their tool calls. What stands between the markers shows its own syntax."""

from parsewright import ModelFamily

_DEEPSEEK_CALL = "<｜tool▁call▁begin｜>"
_DEEPSEEK_END = "<｜tool▁call▁end｜>"
_DSML_PARAMETER = '<｜DSML｜parameter name="{key}" string="%s">'

FAMILIES = [
    ModelFamily("Hermes", tool_calls=[("<tool_call>", "</tool_call>")]),
    ModelFamily("Apertus", tool_calls=[("<|tools_prefix|>", "<|tools_suffix|>")]),
    ModelFamily("Command", tool_calls=[("<|START_ACTION|>", "<|END_ACTION|>")]),
    ModelFamily(
        "DeepSeek",
        tool_calls=[
            ("<｜tool▁calls▁begin｜>", "<｜tool▁calls▁end｜>"),
            (_DEEPSEEK_CALL + "function<｜tool▁sep｜>{name}", _DEEPSEEK_END),
            (_DEEPSEEK_CALL + "{name}<｜tool▁sep｜>", _DEEPSEEK_END),
            ("<｜DSML｜function_calls>", "</｜DSML｜function_calls>"),
            ('<｜DSML｜invoke name="{name}">', "</｜DSML｜invoke>"),
        ],
        parameters=[
            (_DSML_PARAMETER % "true", "</｜DSML｜parameter>", "text"),
            (_DSML_PARAMETER % "false", "</｜DSML｜parameter>", "json"),
        ],
    ),
    ModelFamily(
        "Gemma",
        tool_calls=[
            ("<|tool_call>call:{name}", "<tool_call|>"),
            ("<start_function_call>call:{name}", "<end_function_call>"),
        ],
        quotes=['<|"|>', "<escape>"],
    ),
    ModelFamily(
        "GLM and Hunyuan",
        tool_calls=[
            ("<tool_calls>", "</tool_calls>"),
            ("<tool_call>{name}<tool_sep>", "</tool_call>"),
            ("<tool_call>{name}", "</tool_call>"),
        ],
        parameters=[("<arg_key>{key}</arg_key><arg_value>", "</arg_value>", "untyped")],
    ),
    ModelFamily("Granite", tool_calls=[("<|tool_call|>", "")]),
    ModelFamily(
        "Harmony",
        tool_calls=[
            (f"{header}to={namespace}{{name}}*<|message|>", "")
            for header in ("<|channel|>*", "<|start|>assistant ")
            for namespace in ("functions.", "")
        ],
    ),
    ModelFamily("InternLM", tool_calls=[("<|action_start|><|plugin|>", "<|action_end|>")]),
    ModelFamily(
        "Kimi",
        tool_calls=[
            ("<|tool_calls_section_begin|>", "<|tool_calls_section_end|>"),
            (
                "<|tool_call_begin|>functions.{name}:*<|tool_call_argument_begin|>",
                "<|tool_call_end|>",
            ),
        ],
    ),
    ModelFamily("LFM", tool_calls=[("<|tool_call_start|>", "<|tool_call_end|>")]),
    ModelFamily(
        "Llama", tool_calls=[("<|python_tag|>", ""), ("<|python_start|>", "<|python_end|>")]
    ),
    ModelFamily(
        "MiniMax",
        tool_calls=[
            ("<minimax:tool_call>", "</minimax:tool_call>"),
            ('<invoke name="{name}">', "</invoke>"),
        ],
        parameters=[('<parameter name="{key}">', "</parameter>", "untyped")],
    ),
    ModelFamily(
        "Mistral",
        tool_calls=[
            ("[TOOL_CALLS]{name}[CALL_ID]*[ARGS]", ""),
            ("[TOOL_CALLS]{name}[ARGS]", ""),
            ("[TOOL_CALLS]{name}", ""),
            ("[TOOL_CALLS]", ""),
        ],
    ),
    ModelFamily("Nemotron", tool_calls=[("<TOOLCALL>", "</TOOLCALL>")]),
    ModelFamily("Phi", tool_calls=[("functools", "")]),
    ModelFamily(
        "Qwen Coder, Seed and Functionary",
        tool_calls=[
            ("<seed:tool_call>", "</seed:tool_call>"),
            ("<function={name}>", "</function>"),
        ],
        parameters=[("<parameter={key}>", "</parameter>", "untyped")],
    ),
    ModelFamily("ReAct", tool_calls=[("Action: {name} Action Input:", "")]),
]
