steps:
  - id: first
    exec: { type: command, source: "echo {{ input }} > output/note" }
    output_artifacts: [{ name: note, path: output/note }]
  - id: second
    dependencies: [first]
    memory: { inject_artifacts: [{ step: first, artifact: note }] }
    exec: { type: command, source: "cp artifacts/note output/copy" }
    output_artifacts: [{ name: copy, path: output/copy }]
    handover: { contract: { type: test_suite, command: 'test -n "$READY"', max_retries: 0 } }
