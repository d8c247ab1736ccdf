# Each runs on the whole collection, since an id must be unique across its files and a changed
# picture changes a card. The cache keeps that quick. `args` names other paths than `cards`.
- id: flashgen-check
  name: flashgen check
  description: Recompute the cards' math and report mistakes.
  entry: flashgen check --tracked
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
- id: flashgen-build
  name: flashgen build
  description: Check the cards, bring their ids and flashgen.lock up to date, and build the decks.
  entry: flashgen build --tracked
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
# This one checks only the changed Markdown files, wherever they are.
- id: flashgen-prose
  name: flashgen check --prose
  description: Recompute the math of Markdown files, in cards and outside them.
  entry: flashgen check --prose
  language: python
  files: (?i)\.(md|markdown)$
  require_serial: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
