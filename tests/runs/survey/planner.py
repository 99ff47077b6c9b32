"""An agent that does as the survey prompts say. It plans one page for each file of a map, and notes each start."""

import json
import os
import re
import sys
from pathlib import Path

prompt, step, page = sys.stdin.read(), os.environ["GROUNDVAULT_STEP"], os.environ.get("GROUNDVAULT_PAGE")
draft = Path(os.environ["GROUNDVAULT_DRAFT"])
with open(sys.argv[1], "a") as calls:
    calls.write(json.dumps({"name": page or step, "prompt": prompt}) + "\n")


def add(path, title, lines):
    file = draft / path
    file.parent.mkdir(parents=True, exist_ok=True)
    text = file.read_text() if file.exists() else f"# {title}\n\n"
    file.write_text(text + "".join(f"{line}\n" for line in lines if line not in text))


def entries(folder):
    files = re.findall(r"(?m)^(\S+\.py): .*work_", prompt)
    return [f"- [[{folder}/{Path(file).stem}]]: about it (`{file}`)" for file in files]


if page in sys.argv[2:]:
    sys.exit(1)
if step == "survey" and page:
    add(page, "Area", entries(os.path.dirname(page)))
elif step == "survey" and (areas := re.findall(r"(?m)^(\[\[areas/\S+\]\]):", prompt)):
    add("index.md", "Project", [f"- {link}: an area" for link in areas])
elif step == "survey":
    area = re.search(r"in the area of `(.+)/index.md`", prompt)
    add(f"{area[1]}/index.md" if area else "index.md", "Project", entries(area[1] if area else "modules"))
elif step == "docs":
    add("docs/00-start-here.md", "Start here", ["Begin with the [[index]], which lists all that there is."])
else:
    stem = Path(page).stem
    file = next(Path().rglob(f"{stem}.py"))
    (draft / page).parent.mkdir(parents=True, exist_ok=True)
    (draft / page).write_text(
        f"---\nfiles:\n  - {file}\n---\n# {stem}\n\n`work_{stem}` does the work of this module.\n"
    )
