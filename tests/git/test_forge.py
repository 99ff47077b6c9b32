import pytest

from vault.git.forge import forge_from_fields, forge_of, style_problem

AZURE = "?path=/src/a%20b.py&version=GCabc&line=3&lineEnd=6&lineStartColumn=1&lineEndColumn=1"
CGIT = "https://git.example.com/shop/tree/{path}?id={commit}#n{first}"
SERVER = "https://bitbucket.example.com/projects/US/repos/shop/browse/src/a%20b.py?at=abc#3-5"


@pytest.mark.parametrize(
    ("remote", "style", "url"),
    [
        ("git@github.com:us/shop.git", "", "https://github.com/us/shop/blob/abc/src/a%20b.py#L3-L5"),
        ("ssh://git@ssh.github.com:443/us/shop", "", "https://github.com/us/shop/blob/abc/src/a%20b.py#L3-L5"),
        ("https://me:pw@gitlab.com/us/in/shop", "", "https://gitlab.com/us/in/shop/-/blob/abc/src/a%20b.py#L3-5"),
        ("git@bitbucket.org:us/shop.git", "", "https://bitbucket.org/us/shop/src/abc/src/a%20b.py#lines-3:5"),
        ("https://bitbucket.example.com/scm/US/shop.git", "", SERVER),
        ("ssh://git@bitbucket.example.com:7999/US/shop.git", "", SERVER),
        ("https://codeberg.org/us/shop", "", "https://codeberg.org/us/shop/src/commit/abc/src/a%20b.py#L3-L5"),
        ("http://box:3000/us/shop.git", "gitea", "http://box:3000/us/shop/src/commit/abc/src/a%20b.py#L3-L5"),
        ("https://us@dev.azure.com/us/A%20B/_git/shop", "", "https://dev.azure.com/us/A%20B/_git/shop" + AZURE),
        ("git@ssh.dev.azure.com:v3/us/web/shop", "", "https://dev.azure.com/us/web/_git/shop" + AZURE),
        ("us@vs-ssh.visualstudio.com:v3/us/web/shop", "", "https://dev.azure.com/us/web/_git/shop" + AZURE),
        ("https://us.visualstudio.com/web/_git/shop", "", "https://us.visualstudio.com/web/_git/shop" + AZURE),
        ("/srv/shop.git", CGIT, "https://git.example.com/shop/tree/src/a%20b.py?id=abc#n3"),
    ],
)
def test_lines_of_a_file_have_the_address_that_their_site_gives_them(remote, style, url):
    forge = forge_of(remote, style)
    assert forge.file_url("abc", "src/a b.py", (3, 5)) == url
    assert forge_from_fields(forge._asdict()) == forge


def test_lines_of_a_document_are_asked_for_as_text_and_a_whole_file_has_no_lines():
    assert forge_of("git@github.com:us/shop").file_url("abc", "a.md", (1, 2)).endswith("/a.md?plain=1#L1-L2")
    assert forge_of("git@github.com:us/shop").file_url("abc", "a.md").endswith("/a.md")
    assert forge_of(None, CGIT).file_url("abc", "src/*.py").endswith("/tree/src?id=abc")
    assert forge_of(None, CGIT).commit_url("abc") is None


@pytest.mark.parametrize(
    "style",
    ["githb", "javascript:{path}", "https://me:pw@a.example/{path}", "https://a.example/", "https://a.example/{file}"],
)
def test_setting_that_is_no_kind_and_no_pattern_is_explained_and_makes_no_link(style):
    assert style_problem(style)
    assert forge_from_fields({"host": "a.example", "name": "us/shop", "style": style}) is None
