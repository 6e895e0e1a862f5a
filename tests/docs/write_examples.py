"""Writes each page's examples as one module, for the type checkers.

python tests/docs/write_examples.py FOLDER
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]

if __name__ == "__main__":
    (folder := Path(sys.argv[1])).mkdir(exist_ok=True)
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        examples = re.findall(r"(?ms)^```python\n(.*?)^```$", page.read_text("utf-8"))
        name = page.stem.lower().replace("-", "_")
        (folder / f"page_{name}.py").write_text("\n".join(examples), "utf-8")
