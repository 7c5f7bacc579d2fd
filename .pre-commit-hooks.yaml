- id: showthat
  name: showthat
  description: Check the displayed equations of LaTeX, Markdown and notebook files.
  entry: showthat check
  args: [--fail-on, refuted]
  language: python
  files: (?i)\.(tex|md|rmd|qmd|ipynb)$
  require_serial: true
