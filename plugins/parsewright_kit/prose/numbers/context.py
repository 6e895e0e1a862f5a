"""What the words around a number say of it, whatever its digits."""

from typing import NamedTuple

from parsewright.text import Rank, label_rank
from parsewright_kit.prose.mentions import Setting, Stance, judge
from parsewright_kit.prose.numbers import words

_NEAR = 64
_BOXES = (("\\boxed{", "}"), ("[[", "]]"))


class Context(NamedTuple):
    setting: Setting
    label: Rank
    """PROSE where there is none."""
    objection: str
    """Why the number is not the answer as it stands, if it is not."""
    heads_reply: bool
    """It has the first line to itself, or follows "Score:"."""
    is_set_off: bool
    is_in_a_column: bool
    is_in_a_name: bool


def read_context(before: str, after: str) -> Context:
    setting = judge(before, "1", after, is_exact=True) or Setting(Stance.DOUBTED)
    near = before[-_NEAR:]
    score = words.SCORE.search(near)
    is_boxed = any(before.endswith(left) and after.startswith(right) for left, right in _BOXES)
    lead = near.rstrip("$€£¥")
    is_decisive = is_boxed or (score and score["overall"])
    is_first = not (before.strip("* \r\n") or after.startswith((".", ")")))
    objection = ""
    if words.CHANGES.match(after) or words.BOUNDS.search(near[-12:]):
        objection = "the words around it change it"
    elif not (is_boxed or setting.stance is Stance.AFFIRMED or words.COMPUTES.search(near)):
        objection = "it is denied, doubted or only supposed"
    return Context(
        setting,
        Rank.LABELLED if is_decisive else label_rank(lead, len(lead), Rank.PROSE),
        objection,
        heads_reply=score is not None or (is_first and setting.fills_line),
        is_set_off=setting.is_stressed or setting.fills_line,
        is_in_a_column=words.IN_A_COLUMN.search(near) is not None,
        is_in_a_name=bool(words.GOES_ON.match(after) and words.NAMES.search(near)),
    )
