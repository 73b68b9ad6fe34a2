# Survey, implement, audit. Copy the folder `pipelines` into your project, then:
#
#   claude-iterate pipeline run pipelines/feature.yaml --input "Add a --limit flag to the list command"
#
# It expects `npm test`. For another test command, change the two places below.
kind: MuzzlePipeline
metadata:
  name: feature
  description: Finds where a change belongs, makes it, and has a second agent audit it.

personas:
  surveyor:
    system_prompt_file: pipelines/personas/surveyor.md
    permissions:
      deny: [WebFetch, WebSearch]
  implementer:
    system_prompt_file: pipelines/personas/implementer.md
    permissions:
      allowed_tools: ["Bash(npm --prefix src test:*)"]
      deny: ["Bash(git push:*)"]
  auditor:
    system_prompt_file: pipelines/personas/auditor.md
    permissions:
      deny: [WebFetch, WebSearch]

steps:
  - id: survey
    persona: surveyor
    workspace:
      mount:
        - { source: ./, target: /src }
    exec:
      type: prompt
      source: |
        Work out how this change should be made in the project under src:

        {{ input }}
    output_artifacts:
      - { name: survey, path: output/survey.json, type: json }
    handover:
      contract:
        type: json_schema
        source: output/survey.json
        schema:
          type: object
          required: [approach, files]
          properties:
            approach: { type: string, minLength: 1 }
            files:
              type: array
              minItems: 1
              items:
                type: object
                required: [path, why]
                properties: { path: { type: string }, why: { type: string } }
            risks: { type: array, items: { type: string } }

  - id: implement
    persona: implementer
    dependencies: [survey]
    memory:
      inject_artifacts:
        - { step: survey, artifact: survey, as: survey.json }
    workspace:
      mount:
        - { source: ./, target: /src, mode: readwrite }
    exec:
      type: prompt
      source: |
        Make this change in the project under src, with tests. Begin with artifacts/survey.json.

        {{ input }}

        Then say in output/changes.md which files you changed, and why.
    output_artifacts:
      - { name: changes, path: output/changes.md, type: markdown }
    handover:
      contract:
        type: test_suite
        command: npm --prefix src test

  - id: audit
    persona: auditor
    dependencies: [implement]
    memory:
      inject_artifacts:
        - { step: survey, artifact: survey, as: survey.json }
        - { step: implement, artifact: changes, as: changes.md }
    workspace:
      mount:
        - { source: ./, target: /src }
    exec:
      type: prompt
      source: |
        This change has just been made in the project under src:

        {{ input }}

        artifacts/changes.md is its author's account. Audit it, and write your findings to output/audit.md.
    output_artifacts:
      - { name: audit, path: output/audit.md, type: markdown }
    handover:
      contract:
        type: test_suite
        command: head -n 1 output/audit.md | grep -qi '^[^a-z]*verdict[^a-z]*pass'
        # Asking again would only shop for a kinder auditor. The change stays in your files.
        on_failure: halt
