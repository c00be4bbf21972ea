- id: emendo
  name: emendo
  description: Check English grammar in documents.
  entry: emendo check --force-exclude
  language: python
  language_version: python3.14
  files: (?i)\.(txt|text|md|markdown|mdown|qmd|rmd|tex|ltx|latex|html?|xhtml|re?st|mdx|adoc|asciidoc|typ|ipynb|py[iw]?|docx|odt)$
  # Hidden paths, Word's lock files and the word list. `--force-exclude` skips the other files that
  # a directory walk skips, such as licences, and Python files unless the settings select them.
  exclude: (^|/)(\.|~\$|emendo-words\.txt$)
  require_serial: true
