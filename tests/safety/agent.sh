#!/bin/sh
# An agent that starts at once, and is as careless as one can be: it replaces a page with what the code returns.
cat >/dev/null
[ "$GROUNDVAULT_STEP" = page ] || exit 0
page=$GROUNDVAULT_DRAFT/$GROUNDVAULT_PAGE
cited=$(sed -n 's/^  - \(src\/.*\.py\)$/\1/p' "$page" | head -n 1)
[ -f "$cited" ] || exit 0
name=$(sed -n 's/^def \(.*\)():$/\1/p' "$cited")
value=$(sed -n 's/^    return //p' "$cited")
cat >"$page" <<PAGE
---
files:
  - $cited
---
# $name

\`$name\` gives $value.
PAGE
