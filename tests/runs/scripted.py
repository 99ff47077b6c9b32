"""An agent that follows the JSON script named on its command line, and notes each start beside it.

It answers no question unless an action has `answer`: "true" with a real quote, "unsure", or the fields to give.
A script has `pages` (the survey's wanted pages) and `do`: for a step or a page, a list of actions, one for each start.
"""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

file = Path(sys.argv[1])
script, calls = json.loads(file.read_text()), file.with_suffix(".calls")
draft, step, page = (
    Path(os.environ["GROUNDVAULT_DRAFT"]),
    os.environ["GROUNDVAULT_STEP"],
    os.environ.get("GROUNDVAULT_PAGE"),
)
prompt, name = sys.stdin.read(), page or step
earlier = [call for call in map(json.loads, calls.read_text().splitlines()) if call["name"] == name]
seen = sorted(str(path) for path in Path().rglob("*") if not path.is_dir())
questions = json.loads(Path(os.environ["GROUNDVAULT_QUESTIONS"]).read_text())["questions"]
given = {file.name: file.read_text() for file in draft.glob(".step/*.txt")}
call = {
    "questions": questions,
    "given": given,
    "name": name,
    "step": step,
    "pid": os.getpid(),
    "prompt": prompt,
    "seen": seen,
    "variables": sorted(os.environ),
}
with calls.open("a") as log:
    log.write(json.dumps(call) + "\n")
actions = script.get("do", {}).get(name, [{}])
action = actions[min(len(earlier), len(actions) - 1)]


def write(path, text):
    (draft / path).parent.mkdir(parents=True, exist_ok=True)
    (draft / path).write_text(text)


if "wait" in action:
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], start_new_session=True)
    with file.with_suffix(".children").open("a") as children:
        children.write(f"{child.pid}\n")
    while not file.with_name(action["wait"]).exists():
        time.sleep(0.02)
if "exit" in action:
    sys.exit(action["exit"])
if "refused" in action:  # as Claude Code reports it
    status, message = action["refused"]
    failure = {"type": "result", "is_error": True, "terminal_reason": "api_error", "api_error_status": status}
    print(json.dumps({**failure, "result": message}))
    sys.exit(1)
if "cost" in action:
    print(json.dumps({"type": "result", "total_cost_usd": action["cost"], "result": ""}))
if "answer" in action:
    real = {"verdict": "true", "path": "src/m0.py", "quote": "def other():"}
    fields = {"true": real, "unsure": {"verdict": "unsure", "note": "no idea"}}.get(
        str(action["answer"]), action["answer"]
    )
    answers = [{"id": question["id"], **fields} for question in questions]
    Path(os.environ["GROUNDVAULT_ANSWERS"]).write_text(json.dumps({"answers": answers}))
for old, new in action.get("replace", {}).items():
    write(page, (draft / page).read_text().replace(old, new))
if action.keys() & {"leave", "replace"}:
    pass
elif step == "survey":
    index = (draft / "index.md").read_text()
    write(
        "index.md",
        index + "".join(f"- [[{path}]]: about it\n" for path in script["pages"] if f"[[{path}]]" not in index),
    )
    print("It changes how `work` counts.")
elif step == "docs":
    edition = len(re.findall("^## ", (draft / "log.md").read_text(), re.MULTILINE))
    write(
        "docs/00-start-here.md", f"# Start here\n\nEdition {edition}.{len(earlier)}. Read [[{script['pages'][0]}]].\n"
    )
else:
    stem = Path(page).stem
    value = (
        re.search(r"return (\d+)", Path(f"src/{stem}.py").read_text())[1] if Path(f"src/{stem}.py").exists() else "?"
    )
    write(
        page,
        f"---\nfiles:\n  - src/{stem}.py\n---\n# {stem}\n\nIntroduction.\n\n## Detail\n\n`work_{stem}` gives {value}.\n",
    )
for path, text in action.get("write", {}).items():
    write(path, text)
for path in action.get("spoil", ()):
    Path(path).unlink(missing_ok=True)
    Path(path).write_text("spoiled")
