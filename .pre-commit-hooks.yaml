# `always_run`, because a commit that only deletes or renames a page gives the framework no file name to match.
# `verbose`, because the framework would hide the notice of a check that could not run and let the commit through.
# The stages have had these names since pre-commit 3.2.
- id: vault-lint
  name: vault lint
  description: Refuse a commit that brings new errors to the wiki.
  entry: groundvault lint --staged
  language: python
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
  verbose: true
  stages: [pre-commit, pre-merge-commit]

- id: vault-lint-all
  name: vault lint (whole vault)
  description: For CI, where nothing is staged. Run it with `--hook-stage manual`.
  entry: groundvault lint
  language: python
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
  stages: [manual]

- id: vault-check
  name: vault check
  description: Refuse a commit that makes a sentence in the Markdown false. It needs no vault.
  entry: groundvault check --staged
  language: python
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
  verbose: true
  stages: [pre-commit, pre-merge-commit]

- id: vault-stale
  name: vault stale
  description: Refuse a commit that outgrows a wiki page and does not update it.
  entry: groundvault stale --staged
  language: python
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
  verbose: true
  stages: [pre-commit]
