import { execFileSync } from 'node:child_process';
import { type FileTree, plainProject } from '@ci/testkit';
import { expect, test } from 'vitest';
import { fillCommand } from '../src/pipeline/fill-input.js';
import { previewPipeline } from '../src/pipeline/index.js';
import { open } from './goal.js';

function preview(yaml: string, files: FileTree = {}) {
  const project = plainProject({ 'flow.yaml': yaml, ...files });
  return previewPipeline({
    project: open(project),
    env: project.env,
    file: 'flow.yaml',
    root: '../runs',
    options: { isolation: 'copy' },
  });
}

const STEP = 'steps:\n  - id: a\n    exec: { source: Go }\n';

test('every problem is told at once, with its file and line', async () => {
  const yaml = `steps:
  - id: a
    dependencies: [b]
    persona: nobody
    exec: { source: Go }
  - id: b
    dependencies: [a, ghost]
    persona: scout
    exec: { type: script, source_path: gone.md }
    memory:
      inject_artifacts: [{ step: a, artifact: none, as: ../../x }]
    workspace:
      mount:
        - { source: missing, target: /src }
        - { source: ./, target: /../out, mode: rw }
    output_artifacts: [{ name: r, path: /etc/passwd }]
  - id: ../c
    dependancies: [a]
    exec: { source: Go }
`;
  const manifest = 'personas:\n  scout:\n    system_prompt_file: nowhere.md\n';
  const { message } = await preview(yaml, { 'muzzle.yaml': manifest }).then(
    () => new Error('None'),
    (error: Error) => error,
  );
  expect(message.split('\n').map((line) => line.trim().split(/\. |\? /)[0])).toEqual([
    'flow.yaml:3: The dependencies form a cycle: a → b → a',
    "flow.yaml:4: The persona 'nobody' is not defined",
    "flow.yaml:7: There is no step 'ghost'",
    'flow.yaml:9: exec.source_path: there is no file gone.md',
    "flow.yaml:9: exec.type must be prompt or command, not 'script'.",
    "flow.yaml:11: as '../../x' leaves the step's folder",
    "flow.yaml:11: The step 'a' has no artifact 'none'",
    'flow.yaml:14: The source missing does not exist',
    "flow.yaml:15: mode must be readonly or readwrite, not 'rw'.",
    "flow.yaml:15: target '/../out' leaves the step's folder",
    "flow.yaml:16: path '/etc/passwd' leaves the step's folder",
    "flow.yaml:17: id '../c' cannot name a file in the step's folder",
    'flow.yaml:18: dependancies is not known',
    'muzzle.yaml:3: personas.scout.system_prompt_file: there is no file nowhere.md',
  ]);
});

const laughs = Array.from(
  { length: 9 },
  (_, n) => `x-${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(2)}]`,
).join('\n');

test.for([
  ['', 'flow.yaml:1: It must hold keys'],
  ['steps: []', 'There are no steps'],
  ['steps:\n  - id: a\n\texec: x', 'flow.yaml:3: This is not valid YAML'],
  [`${STEP}    id: b`, "flow.yaml:4: The key 'id' is repeated"],
  [`${STEP}  - id: A\n    exec: { source: Go }`, "flow.yaml:4: Two steps have the id 'A'"],
  [
    'steps:\n  - id: a\n    exec:\n      source: {{ input }}',
    'flow.yaml:4: A value that begins with { needs quotes',
  ],
  [`${STEP}    workspace: { root: ./ }`, 'flow.yaml:4: workspace.root is not supported'],
  [`${STEP}    workspace: { mount: [{ source: ./, target: / }] }`, "is the step's whole folder"],
  [
    `${STEP}    handover: { contract: { type: json_schema, source: r, schema: { type: thing } } }`,
    'not a valid JSON Schema',
  ],
  [`x-0: &a0 [1]\n${laughs}`, 'flow.yaml:7: Aliases are nested past the limit of 5'],
  [`a: &a [${'1,'.repeat(1000)}]\nb: [${'*a,'.repeat(1000)}]`, 'limit of 100,000 values'],
  ['a: &a [*a]', 'needs an anchor that ends before it'],
  ['['.repeat(50_000), 'flow.yaml:1: '],
  [`# ${'x'.repeat(1024 * 1024)}`, 'larger than the limit of 1 MiB'],
])('bad input %# is refused', async ([yaml = '', message]) => {
  await expect(preview(yaml)).rejects.toThrow(message);
});

test('anchors and merges work, and what is not carried out is named', async () => {
  const yaml = `kind: WavePipeline
x-usual: &usual { exec: { source: "Go {{ task }}" }, handover: { compaction: {} } }
steps:
  - { id: 1, <<: *usual }
  - { id: b, dependencies: 1, <<: *usual }`;
  const { steps, warnings } = await preview(yaml);
  expect(steps).toMatchObject([{ id: '1' }, { dependsOn: ['1'] }]);
  expect(warnings.join()).toMatch(
    /flow.yaml:4: \{\{ task \}\} is left as it is.*flow.yaml:4: handover.compaction is not supported/,
  );
});

test.for([
  'printf %s {{ input }}',
  'printf %s "{{input}}"',
  "printf %s '{{ input }}'",
  'printf %s "$(printf %s {{ input }})"',
  'x="it\'s"; printf %s {{ input }}',
  "# it's a comment\nprintf %s {{ input }}",
  ": \\\" '\\'; printf %s {{ input }}",
  'cat <<END | tr -d "\\n"\n{{ input }}\nEND',
  "cat <<'END' >/dev/null\nit's\nEND\nprintf %s {{ input }}",
])('the input stays one word of text in: %s', (command) => {
  const input = `a  b; $(echo no) \`echo no\` "'\\ * $HOME`;
  const env = { PATH: '/usr/bin:/bin', CLAUDE_ITERATE_INPUT: input };
  expect(execFileSync('/bin/sh', ['-c', fillCommand(command)], { env, encoding: 'utf8' })).toBe(
    input,
  );
});
