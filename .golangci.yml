version: "2"
run:
  build-tags: [gomut_injected]
linters:
  default: standard
  enable: [errorlint, misspell, modernize, nilerr, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    misspell:
      mode: restricted
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
