"""A small code repository whose wiki page has a paragraph on each of three functions."""

from tests.support import page

CODE = """\
def price(amount):
    return amount * 2


def shipping_fee(weight):
    return weight + 5


def greeting(name):
    return "Hello " + name


def unnamed():
    return None
"""
PRICE = "`price` doubles the amount."
FEE = "`shipping_fee` adds a flat charge to the weight."
GREETING = "`greeting` welcomes the customer."
PAGE = page("Shop", f"## Prices\n\n{PRICE}\n\n{FEE}\n\n## Words\n\n{GREETING}", ["app.py"])

NEW_PRICE = ("amount * 2", "amount * 3")
NEW_FEE = ("weight + 5", "weight + 7")
RENAMED_FEE = ("shipping_fee", "delivery_fee")


def sample_files(stamps="files"):
    return {"app.py": CODE, "wiki/.vault.toml": f'stamps = "{stamps}"\n', "wiki/shop.md": PAGE}


def edit(folder, *changes, path="app.py"):
    text = folder.read(path)
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return folder.write({path: text})


def drifted(folder, path="wiki/shop.md"):
    """The text of each line of the page that is broken or stale."""
    [row] = folder.json("stale", "shop", expect=None)["pages"]
    lines = folder.read(path).splitlines()
    return {lines[item["line"] - 1] for item in row["evidence"] if item["status"] in ("broken", "stale")}
