"""A page holds what looks like a credential.

`vault sync` neither commits nor publishes such a page. Remove the credential, and revoke it if it was ever pushed. If
it is no secret, put `vault-ignore: [secret]` in the frontmatter.

Only formats that announce themselves are found: private keys, and keys or tokens of AWS, GitHub, GitLab, Anthropic,
OpenAI, Stripe, Slack, Google, npm, PyPI, Hugging Face and the hub. Placeholders such as `EXAMPLE` or `xxxxxx` pass. A
plain password is not found.

```console
$ printf 'Deploy with the key AKIA%s.\\n' Q7R2Q7R2Q7R2Q7R2 > deploy.md
$ vault lint
deploy.md:1:21: error[secret] this looks like an AWS access key (AKIA…, checksum d785)
  fix: remove and revoke it; if it is no secret, add `vault-ignore: [secret]` to the frontmatter
```
"""

from collections.abc import Iterator

from linkgraph.rules.rule import Problem, Rule
from linkgraph.rules.scope import Scope


def check(scope: Scope) -> Iterator[Problem]:
    for path, flaw in scope.flaws("secret"):
        hint = "remove and revoke it; if it is no secret, add `vault-ignore: [secret]` to the frontmatter"
        yield Problem(path, flaw.line, flaw.column, f"this looks like {flaw.detail}", hint, flaw.detail)


RULE = Rule("secret", __doc__, check, plain="error", wiki="error")
