version: "2"
run:
  allow-parallel-runners: true
  timeout: 20m
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, misspell, nilerr, unconvert, usestdlibvars, wastedassign]
  settings:
    # Imports run one way; see docs/architecture.md.
    depguard:
      rules:
        toolspec:
          files: ["**/internal/toolspec/*.go"]
          allow: [$gostd]
        runtime:
          files: ["**/tool/*.go", "**/tool/adapter/*.go", "**/tool/decode/*.go", "**/tool/encode/*.go", "**/tool/glue/*.go", "**/tool/sdkadapter/*.go", "**/tool/sqlstore/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/toolgen/toolgen/tool
            - github.com/toolgen/toolgen/internal/json
            - github.com/toolgen/toolgen/internal/mcprequest
            - github.com/toolgen/toolgen/internal/schema
            - github.com/toolgen/toolgen/internal/text
            - github.com/toolgen/toolgen/internal/toolspec
          deny:
            - {pkg: reflect, desc: the runtime uses no reflection}
            - {pkg: unsafe, desc: the runtime uses no unsafe code}
        tool:
          files: ["**/tool/**/*.go", "**/tool/*.go", "!$test"]
          deny:
            - {pkg: github.com/toolgen/toolgen/generator, desc: the runtime does not import the generator or the catalog}
            - {pkg: github.com/toolgen/toolgen/annotations, desc: the runtime does not import the generator or the catalog}
            - {pkg: github.com/toolgen/toolgen/catalog, desc: the runtime does not import the generator or the catalog}
            - {pkg: github.com/toolgen/toolgen/internal/catalog, desc: the runtime does not import the generator or the catalog}
        route:
          files: ["**/tool/route/*.go", "**/tool/glue/*.go", "!$test"]
          deny:
            - {pkg: net/http, desc: only sdkadapter serves HTTP}
            - {pkg: github.com/toolgen/toolgen/tool/sdkadapter, desc: only generated code calls sdkadapter}
        foundation:
          files: ["**/internal/json/**/*.go", "**/internal/jsontree/*.go", "**/internal/schema/**/*.go", "**/internal/text/**/*.go", "**/internal/routing/**/*.go", "**/annotations/*.go", "!**/generator/**", "!$test"]
          deny:
            - {pkg: github.com/toolgen/toolgen/tool, desc: shared packages import none of their users}
            - {pkg: github.com/toolgen/toolgen/generator, desc: shared packages import none of their users}
            - {pkg: github.com/toolgen/toolgen/catalog, desc: shared packages import none of their users}
            - {pkg: github.com/toolgen/toolgen/internal/catalog, desc: shared packages import none of their users}
        catalog:
          files: ["**/catalog/**/*.go", "**/catalog/*.go", "!$test"]
          deny:
            - {pkg: github.com/toolgen/toolgen/generator, desc: the catalog packages do not load Go code}
            - {pkg: github.com/toolgen/toolgen/tool, desc: the catalog packages do not import the runtime}
        generator:
          files: ["**/generator/**/*.go", "**/generator/*.go", "!$test"]
          deny:
            - {pkg: github.com/toolgen/toolgen/tool, desc: the generator does not import the runtime}
            - {pkg: github.com/toolgen/toolgen/internal/catalog, desc: the generator does not import the catalog commands}
        load:
          files: ["**/generator/internal/load/*.go", "!$test"]
          deny:
            - {pkg: github.com/toolgen/toolgen/generator/internal/, desc: load is the first stage}
        model:
          files: ["**/generator/internal/model/*.go", "!$test"]
          deny:
            - {pkg: github.com/toolgen/toolgen/generator/internal/schema, desc: stages import only earlier stages}
            - {pkg: github.com/toolgen/toolgen/generator/internal/emit, desc: stages import only earlier stages}
            - {pkg: github.com/toolgen/toolgen/internal/schema/dialect, desc: the model knows no provider}
        schema:
          files: ["**/generator/internal/schema/*.go", "!$test"]
          deny:
            - {pkg: github.com/toolgen/toolgen/generator/internal/emit, desc: stages import only earlier stages}
  exclusions:
    # Generated code is held to the same standard as the rest.
    generated: disable
    presets: [std-error-handling]
    rules:
      # These tools have deprecated protobuf fields, and name an embedded message so that no method of the outer struct hides its accessors.
      - path: internal/testing/interop/protobuf/.*_gen\.go
        text: "SA1019|QF1008"
formatters:
  enable: [gofmt]
