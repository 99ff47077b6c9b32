#!/usr/bin/env sh
# groundvault pre-commit hook, format 2. `vault hook uninstall` removes it.
#
# This folder may be shared or committed, so the script holds no local path. It does nothing of its own in a
# repository where `vault hook install` has not recorded an interpreter.

case $0 in */*) folder=${0%/*} ;; *) folder=. ;; esac
GROUNDVAULT_KEPT_HOOK=$folder/pre-commit.before-groundvault

if [ -x "$GROUNDVAULT_KEPT_HOOK" ]; then
    # Dispatchers choose what to run by their own name, so a shell script runs under its old one, unless it looks
    # for its real place.
    shell=$(sed -En '1s/^#! *(.*[/ ](ba|da)?sh( .*)?)$/\1/p' "$GROUNDVAULT_KEPT_HOOK" 2>/dev/null)
    if [ -n "$shell" ] && ! grep -Eq 'BASH_SOURCE|readlink|realpath' "$GROUNDVAULT_KEPT_HOOK"; then
        export GROUNDVAULT_KEPT_HOOK
        # shellcheck disable=SC2016 # the inner shell expands it
        $shell -c '. "$GROUNDVAULT_KEPT_HOOK"' "$folder/pre-commit" "$@" || exit
    else
        "$GROUNDVAULT_KEPT_HOOK" "$@" || exit
    fi
fi

python=$(git config --local --get groundvault.python) || exit 0
if [ ! -x "$python" ]; then
    echo "groundvault: this commit is not checked: $python is gone. Run \`vault hook install\`." >&2
    exit 0
fi

"$python" -E -P -m vault hook run </dev/null && exit 0
status=$?

# Python exits with 1 too when it cannot start groundvault at all.
if [ $status -eq 1 ] && "$python" -E -P -m vault --version >/dev/null 2>&1; then
    echo "groundvault: commit refused. Mend the above, or skip the check with \`git commit --no-verify\`." >&2
    exit 1
fi
echo "groundvault: this commit is not checked: $python could not run groundvault (exit status $status)." >&2
echo "  fix: install or upgrade groundvault, then run \`vault hook install\`" >&2
exit 0
