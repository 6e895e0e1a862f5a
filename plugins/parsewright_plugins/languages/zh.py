"""Chinese."""

from parsewright import Language, hookimpl

WORDS = {
    "answer": "答案, 回答, 结论",
    "result": "结果, 输出",
    "final": "最终, 最后, 更正后的, 修正后的",
    "corrected": "更正如下",
    "example": "例如, 示例, 比如",
    "copulas": "是, 为, 如下",
    "and": "和, 与",
    "or": "或",
    "contrasts": "但",
    "yes": "是",
    "no": "否",
    "et_cetera": "等, 等等",
    "citing": "文献, 见",
    "refusals": "很抱歉, 抱歉, 对不起, 无法, 我(无法|不能|不知道), 作为(一个|个|)(ai|人工智能)",
    "apologies": "抱歉(，|)(刚才|之前), 抱歉(，|)(我|)(弄|搞|说|写)错",
    "requests": "请(提供|发送|粘贴)",
    "assent": "好的, 当然",
    "chatter": """当然可, (以下|下面)是, 以上(是|就), 希望(这|对|能|以上), 如(果|)(你|您|有|需|还),
        祝(你|您)""",
    "notes": "注, 注意",
    "hesitations": "等等, 抱歉",
    "changes": "应(该|)(是|为|改), 错, 不对",
    "retractions": "更正, 不对(，|。), 我收回",
    "disowning": "不要(使用|用|写), 而不是",
    "supposing": "例如, 比如, 格式",
}

TEXTS = {
    "string": "请用纯文本回答。",
    "enum": "只选一项：{options}",
    "boolean": "只回答“{yes}”或“{no}”。",
    "datetime": "只回答日期，格式为 {format}",
    "list.comma-separated": "只列出各项，用逗号分隔。",
    "list.numbered": "用编号列表回答，每行一项。",
    "list.bulleted": "每行一项，以“- ”开头。",
    "json": "请只输出 JSON。",
    "typed": "请只输出如下格式的 {syntax}，并用中文填写内容：",
    "yaml": "请只输出如下结构的 YAML，并用中文填写内容：",
    "xml": "请只输出 XML，并用中文填写内容，只能有一个根元素。",
    "xml.tags": "请使用这些标签：{tags}。每个标签都要闭合。",
    "xml.repeat": "可重复",
    "outline.optional": "可选",
    "outline.or": " 或 ",
    "outline.as above": "<同上>",
    "outline.uniqueItems": "不重复",
    "outline.multipleOf": "{value} 的倍数",
    "outline.minLength": "至少 {value} 个字符",
    "outline.maxLength": "最多 {value} 个字符",
    "outline.pattern": "匹配 {value}",
    "outline.minItems": "至少 {value} 项",
    "outline.maxItems": "最多 {value} 项",
    "outline.x-decimal-places": "最多 {value} 位小数",
    "regex": "请让回答符合下面的正则表达式：\n{pattern}",
    "regex.lines": "请按下面各行回答，把每个值写在对应的标签后面：\n{lines}",
    "regex.no value": "没有值时请写 {value}",
    "tools": "每次调用工具都请写成 {form}",
    "tools.heading": "可用的工具：",
    "parts": "请按顺序分 {count} 个部分回答，各部分之间空一行。",
    "parts.each": "第 {number} 部分：{instructions}",
    "fix": "下面的回答无法解析：\n{completion}\n\n问题：{error}\n\n"
    "请改正这个问题，保留原有数据，重写回答。\n{instructions}",
    "retry": "对下面请求的上一次回答无法解析：\n{completion}\n\n请重新回答。\n\n{prompt}",
    "retry with error": "对下面请求的上一次回答无法解析：\n{completion}\n\n"
    "问题：{error}\n\n请重新回答。\n\n{prompt}",
}


@hookimpl
def parsewright_languages() -> list[Language]:
    return [Language("zh", WORDS, TEXTS)]
