- id: crosscheck
  name: crosscheck
  description: Check the mathematics in statistics texts.
  entry: crosscheck check --force-exclude
  language: python
  files: (?i)\.(tex|ltx|rnw|md|markdown|rmd|qmd|ipynb|html?|txt)$
  require_serial: true
