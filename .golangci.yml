version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - misspell
    - nolintlint
    - unconvert
  settings:
    staticcheck:
      # QF checks are matters of taste, and error texts may start with a product's name.
      checks: [all, "-QF*", -ST1000, -ST1003, -ST1005, -ST1016, -ST1020, -ST1021, -ST1022]
    errcheck:
      # These keep their first error for Flush to report.
      exclude-functions:
        - (*bufio.Writer).Write
        - (*bufio.Writer).WriteByte
        - (*bufio.Writer).WriteRune
        - (*bufio.Writer).WriteString
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      - path: _test\.go
        linters: [errcheck]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
