version: "2"
run:
  timeout: 10m
linters:
  default: standard
  enable: [bodyclose, copyloopvar, nilnesserr, unconvert, wastedassign]
  exclusions:
    # Unchecked errors of printing and of closing what was only read.
    presets: [std-error-handling]
  settings:
    staticcheck:
      # ST1005 wants errors in lower case and without a full stop, but many must be Java's or Talend's own text.
      checks: [all, -ST1005, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022, -QF*]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
