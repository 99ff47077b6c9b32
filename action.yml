name: groundvault
description: Check that a change breaks no link in the wiki, makes no statement false, and outgrows no paragraph.
branding:
  icon: book-open
  color: green

inputs:
  wiki:
    description: The wiki's folder. By default it is found as on the command line.
    default: "."
  since:
    description: The revision to compare with. By default it is the base of the pull request, or what a push replaced.
    default: ""
  lint:
    description: Whether to run `vault lint`.
    default: "true"
  check:
    description: Whether to run `vault check`.
    default: "true"
  gate:
    description: Whether to run the freshness gate.
    default: "true"
  python:
    description: Python 3.11 or later, with which the action installs the groundvault that it came with.
    default: python3
  program:
    description: A groundvault that is installed already, to use instead.
    default: ""

# No step needs a secret, a variable or a right to write, since a pull request from a fork gets none of them.
# Values reach the scripts through the environment, because a branch's name can hold anything.
runs:
  using: composite
  steps:
    - name: Install groundvault
      id: install
      shell: bash
      env:
        PYTHON: ${{ inputs.python }}
        PROGRAM: ${{ inputs.program }}
      run: |
        if [ -z "$PROGRAM" ]; then
          "$PYTHON" -I -m venv "$RUNNER_TEMP/groundvault"
          "$RUNNER_TEMP/groundvault/bin/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
          PROGRAM=$RUNNER_TEMP/groundvault/bin/groundvault
        fi
        "$PROGRAM" --version
        echo "program=$PROGRAM" >> "$GITHUB_OUTPUT"

    - name: Find what to compare with
      id: base
      shell: bash
      env:
        WIKI: ${{ inputs.wiki }}
        SINCE: ${{ inputs.since }}
        QUEUED_ON: ${{ github.event.merge_group.base_sha }}
        BEFORE: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        has() { git rev-parse --verify --quiet --end-of-options "$1^{commit}" > /dev/null; }
        # A fetch that fails is not the end: the checks say what they lack.
        fetch() { git fetch --quiet --no-tags "$@" || echo "::warning::Check out with fetch-depth: 0."; }

        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          fetch --unshallow origin "$(git rev-parse HEAD)"
        fi
        since=${SINCE:-$QUEUED_ON}
        branch=${GITHUB_BASE_REF:-}
        if [ -z "$since$branch" ] && [ -n "$BEFORE" ]; then
          # A new branch has no earlier commit, and after a forced push that commit may be gone.
          if has "$BEFORE"; then since=$BEFORE; else branch=$DEFAULT_BRANCH; fi
        fi
        if [ -z "$since" ] && [ -n "$branch" ]; then
          since=refs/remotes/origin/$branch
          has "$since" || fetch origin "+refs/heads/$branch:$since"
        fi
        echo "since=$since" >> "$GITHUB_OUTPUT"
        if [ "$(git -C "$WIKI" rev-parse --show-toplevel)" != "$(git rev-parse --show-toplevel)" ]; then
          echo "source=$PWD" >> "$GITHUB_OUTPUT"
        fi

    # A wiki in a repository of its own is not changed by this one, so only the gate looks at it.
    - name: Lint the wiki
      if: ${{ steps.base.outcome == 'success' && !cancelled() && inputs.lint == 'true' && steps.base.outputs.source == '' }}
      shell: bash
      env:
        PROGRAM: ${{ steps.install.outputs.program }}
        WIKI: ${{ inputs.wiki }}
        SINCE: ${{ steps.base.outputs.since }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action-report" lint "Links and conventions"

    - name: Check the statements
      if: ${{ steps.base.outcome == 'success' && !cancelled() && inputs.check == 'true' && steps.base.outputs.source == '' }}
      shell: bash
      env:
        PROGRAM: ${{ steps.install.outputs.program }}
        WIKI: ${{ inputs.wiki }}
        SINCE: ${{ steps.base.outputs.since }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action-report" check "Statements that the code disproves"

    - name: Find the paragraphs that were outgrown
      if: ${{ steps.base.outcome == 'success' && !cancelled() && inputs.gate == 'true' }}
      shell: bash
      env:
        PROGRAM: ${{ steps.install.outputs.program }}
        WIKI: ${{ inputs.wiki }}
        SINCE: ${{ steps.base.outputs.since }}
        SOURCE: ${{ steps.base.outputs.source }}
      run: |
        "$PROGRAM" -C "$WIKI" stale ${SINCE:+--since "$SINCE"} ${SOURCE:+--source "$SOURCE"} \
          --format github --summary "$GITHUB_STEP_SUMMARY"
