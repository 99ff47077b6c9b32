import pytest

from linkgraph.hazards import find_conflicts, find_secrets


def filler(length):
    return ("Qm7Rt2" * 50)[:length]


# Each is put together here, so that this file holds no credential. The tail is the shortest that its format has.
SECRETS = [
    ("an AWS access key", "AKIA", "Q7R2" * 4),
    ("an AWS access key", "ASIA", "Q7R2" * 4),
    *(("a GitHub token", f"gh{kind}_", filler(36)) for kind in "pousr"),
    ("a GitHub token", "github_pat_", filler(70)),
    ("a GitLab token", "glpat-", filler(20)),
    *(("an Anthropic or OpenAI key", f"sk-{kind}-", filler(32)) for kind in ("ant", "proj", "svcacct", "admin")),
    ("an Anthropic or OpenAI key", "sk-", filler(48)),
    ("a Stripe key", "sk_live_", filler(20)),
    ("a Stripe key", "rk_live_", filler(20)),
    *(("a Slack token", f"xox{kind}-12345678-", filler(10)) for kind in "abprs"),
    ("a Slack webhook", "hooks.slack.com/services/T123456/B123456/", filler(20)),
    ("a Google API key", "AIza", filler(35)),
    ("an npm token", "npm_", filler(36)),
    ("a PyPI token", "pypi-AgE", filler(50)),
    ("a Hugging Face token", "hf_", "Qm" * 17),
    ("a groundvault hub token", "gv_", filler(43)),
    ("a private key", "-----BEGIN PRIVATE KEY-----\n", filler(20)),
    ("a private key", "-----BEGIN PGP PRIVATE KEY BLOCK-----\n> ", filler(20)),
    ("a private key", "-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\n", filler(20)),
    ("a private key", "-----BEGIN EC PRIVATE KEY-----\\n", filler(20)),
]
each_secret = pytest.mark.parametrize(("name", "prefix", "tail"), SECRETS, ids=[name for name, _, _ in SECRETS])
KEY = "AKIA" + "Q7R2" * 4


@each_secret
def test_secret_is_found_and_named_but_not_repeated(name, prefix, tail):
    [(offset, description)] = find_secrets(f"Use `{prefix}{tail}` here.")
    assert offset == len("Use `")
    assert description.startswith(f"{name} (")
    assert tail[:4] not in description


@each_secret
def test_one_character_too_few_is_no_secret(name, prefix, tail):
    assert list(find_secrets(f"Use `{prefix}{tail[:-1]}` here.")) == []


@pytest.mark.parametrize("word", ["EXAMPLE", "placeholder", "Redacted", "your_", "YOUR-", "xxxxxx", "0" * 12])
def test_placeholder_is_no_secret(word):
    assert list(find_secrets(f"glpat-{word}{filler(20)}")) == []


def test_end_of_a_longer_word_is_no_secret():
    assert list(find_secrets(f"a task-{filler(48)} to ask-{filler(48)}")) == []


@pytest.mark.parametrize("text", [KEY, f"key={KEY}", f"{KEY}です"])
def test_secret_needs_no_space_around_it(text):
    assert [offset for offset, _ in find_secrets(text)] == [text.index(KEY)]


def test_description_tells_one_secret_from_another():
    found = [description for _, description in find_secrets(f"{KEY} {KEY[:-1]}3 sk-{filler(48)}")]
    assert found[0] == "an AWS access key (AKIA…, checksum d785)"
    assert len(set(found)) == 3


@pytest.mark.parametrize(
    ("lines", "conflicts"),
    [
        (["<<<<<<< a", "=======", ">>>>>>> b"], [(0, 18)]),
        (["<<<<<<<", "=======", ">>>>>>>"] * 2, [(0, 16), (24, 40)]),
        (["<<<<<<<", "=======", ">>>>>>>", ">>>>>>>"], [(0, 16)]),
        (["<<<<<<<", ">>>>>>>"], []),
        (["=======", "<<<<<<<", ">>>>>>>"], []),
        (["=======", ">>>>>>>", "<<<<<<<"], []),
        (["<<<<<<<", "========", ">>>>>>>"], []),
        ([" <<<<<<<", "=======", ">>>>>>>"], []),
    ],
)
def test_conflict_is_all_three_markers_in_order(lines, conflicts):
    assert list(find_conflicts("\n".join(lines))) == conflicts
