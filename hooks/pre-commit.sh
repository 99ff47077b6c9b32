#!/bin/sh
# groundvault pre-commit hook, format 1. `vault hook uninstall` removes it.
#
# This folder may be shared or committed, so the script holds no local path. It does nothing of its own in a
# repository where `vault hook install` has not recorded an interpreter.

case $0 in */*) folder=${0%/*} ;; *) folder=. ;; esac
GROUNDVAULT_KEPT_HOOK=$folder/pre-commit.before-groundvault

if [ -x "$GROUNDVAULT_KEPT_HOOK" ]; then
    # Dispatchers such as husky's choose what to run by their own name, so a shell script runs under its old one,
    # unless it looks for its real place.
    shell=$(sed -En '1s/^#! *(.*[/ ](ba|da)?sh( .*)?)$/\1/p' "$GROUNDVAULT_KEPT_HOOK" 2>/dev/null)
    if [ -n "$shell" ] && ! grep -Eq 'BASH_SOURCE|readlink|realpath' "$GROUNDVAULT_KEPT_HOOK"; then
        export GROUNDVAULT_KEPT_HOOK
        $shell -c '. "$GROUNDVAULT_KEPT_HOOK"' "$folder/pre-commit" "$@" || exit
    else
        "$GROUNDVAULT_KEPT_HOOK" "$@" || exit
    fi
fi

python=$(git config --local --get groundvault.python) || exit 0
if [ ! -x "$python" ]; then
    echo "groundvault: $python is gone, so this commit is not linted. Run \`vault hook install\`." >&2
    exit 0
fi

git config --local --get-all groundvault.hook | while IFS= read -r vault; do
    [ -d "./$vault" ] || continue # a branch from before the wiki
    "$python" -E -P -m vault -C "./$vault" lint --staged </dev/null || {
        echo "groundvault: commit refused. Mend the above, or skip the check with \`git commit --no-verify\`." >&2
        exit 1
    }
done
