version: "2"

linters:
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    errcheck:
      # Closing what was only read cannot lose anything.
      exclude-functions:
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - (*database/sql.Rows).Close
        - (*database/sql.Conn).Close
    nolintlint:
      require-explanation: true
      require-specific: true
    # The directions in which packages may import each other (docs/architecture.md).
    depguard:
      rules:
        geo:
          files: ["${base-path}/geo/**"]
          deny:
            - pkg: github.com/redrain/redrain/cache
            - pkg: github.com/redrain/redrain/config
            - pkg: github.com/redrain/redrain/poi
            - pkg: github.com/redrain/redrain/collector
            - pkg: github.com/redrain/redrain/lottery
            - pkg: github.com/redrain/redrain/admin
            - pkg: github.com/redrain/redrain/internal/app
        cache:
          files: ["${base-path}/cache/**"]
          deny:
            - pkg: github.com/redrain/redrain/geo
            - pkg: github.com/redrain/redrain/config
            - pkg: github.com/redrain/redrain/poi
            - pkg: github.com/redrain/redrain/collector
            - pkg: github.com/redrain/redrain/lottery
            - pkg: github.com/redrain/redrain/admin
            - pkg: github.com/redrain/redrain/internal/app
        config:
          files: ["${base-path}/config/**"]
          deny:
            - pkg: github.com/redrain/redrain/poi
            - pkg: github.com/redrain/redrain/collector
            - pkg: github.com/redrain/redrain/lottery
            - pkg: github.com/redrain/redrain/admin
            - pkg: github.com/redrain/redrain/internal/app
        poi:
          files: ["${base-path}/poi/**"]
          deny:
            - pkg: github.com/redrain/redrain/config
            - pkg: github.com/redrain/redrain/collector
            - pkg: github.com/redrain/redrain/lottery
            - pkg: github.com/redrain/redrain/admin
            - pkg: github.com/redrain/redrain/internal/app
        collector:
          files: ["${base-path}/collector/**"]
          deny:
            - pkg: github.com/redrain/redrain/cache
            - pkg: github.com/redrain/redrain/lottery
            - pkg: github.com/redrain/redrain/admin
            - pkg: github.com/redrain/redrain/internal/app
        lottery:
          files: ["${base-path}/lottery/**"]
          deny:
            - pkg: github.com/redrain/redrain/cache
            - pkg: github.com/redrain/redrain/collector
            - pkg: github.com/redrain/redrain/admin
            - pkg: github.com/redrain/redrain/internal/app
        admin:
          files: ["${base-path}/admin/**"]
          deny:
            - pkg: github.com/redrain/redrain/internal/app
        leaves:
          files: ["${base-path}/internal/**", "!${base-path}/internal/app/**", "!${base-path}/internal/dev/**"]
          deny:
            - pkg: github.com/redrain/redrain/geo
            - pkg: github.com/redrain/redrain/cache
            - pkg: github.com/redrain/redrain/config
            - pkg: github.com/redrain/redrain/poi
            - pkg: github.com/redrain/redrain/collector
            - pkg: github.com/redrain/redrain/lottery
            - pkg: github.com/redrain/redrain/admin
            - pkg: github.com/redrain/redrain/internal/app
  exclusions:
    rules:
      - path: _test\.go
        linters: [errcheck]
        text: "Close. is not checked"

formatters:
  enable: [gofmt]
