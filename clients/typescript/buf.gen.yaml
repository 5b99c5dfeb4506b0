version: v2
clean: true
inputs:
  - directory: ../../proto
    paths: [../../proto/turnhall/v1]
    # An admin key does not belong in a client.
    exclude_paths: [../../proto/turnhall/v1/admin.proto]
plugins:
  - local: protoc-gen-es
    out: src/generated
    opt: [target=ts, import_extension=js]
