version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gocritic
    - intrange
    - makezero
    - mirror
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - predeclared
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    misspell:
      # Lolspeak.
      ignore-rules: [teh, liek]
  exclusions:
    # Errors from Close and from printing, where nothing could be done about them.
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/lolgrid/lolgrid]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
