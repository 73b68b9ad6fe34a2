import { extname } from 'node:path';
import { findCycle } from '@ci/backlog/internal';
import { isWithin } from '@ci/files';
import { mountOf } from '@ci/sandbox/internal';
import { isRecord, listSome } from '@ci/schema';
import { readContract } from './contract.js';
import type { Field } from './field.js';
import { type MountContext, readMounts } from './mounts.js';
import { readInnerPath, readMinutes, readName, readNamedFile } from './paths.js';
import type { Persona, StepDefinition } from './pipeline.js';
import { readTemplate } from './template.js';

type Context = MountContext & { readPersona: (name: Field) => Persona | undefined };

/**
 * In other tools these keys decide whether, or how often, a step runs. Ignoring one would change
 * the result.
 */
const FATAL_KEYS =
  'depends_on needs after strategy matrix condition when if loop iterate branch gate pipeline aggregate edges validation retry optional permissions script type prompt command contract'.split(
    ' ',
  );

const MAX_STEPS = 1000;

/** Reads the steps, and then checks their references to each other. */
export function readSteps(list: Field, context: Context): StepDefinition[] {
  const fields = list.list();
  if (fields.length === 0)
    list.fail('There are no steps. List them under "steps:", each with an id and an exec.');
  if (fields.length > MAX_STEPS)
    return (
      list.fail(`There are more than the limit of ${MAX_STEPS} steps. Split the pipeline.`) ?? []
    );

  const steps = new Map<string, StepDefinition & { field: Field }>();
  const folders = new Set<string>();
  const all = fields.map((field) => ({ ...readStep(field, context), field }));
  for (const step of all.filter(({ id }) => id !== '')) {
    // Some disks do not tell folders apart by case.
    if (folders.has(step.id.toLowerCase()))
      step.field.get('id').fail(`Two steps have the id '${step.id}'. Give each its own.`);
    else steps.set(step.id, step);
    folders.add(step.id.toLowerCase());
  }

  for (const step of all) checkReferences(step, step.field, steps);
  const known = [...steps.values()].map((it) => ({
    ...it,
    dependsOn: it.dependsOn.filter((id) => steps.has(id)),
  }));
  const cycle = findCycle(known);
  const chain = [...cycle, ...cycle.slice(0, 1)].map(({ id }) => id).join(' → ');
  cycle[0]?.field
    .get('dependencies')
    .fail(`The dependencies form a cycle: ${chain}. Remove one of them.`);
  return all.map(({ field: _field, ...step }) => step);
}

function readStep(field: Field, context: Context): StepDefinition {
  const mounts = readMounts(field.get('workspace'), context);
  const artifacts = readArtifacts(field.get('output_artifacts'), mounts);
  const step = {
    id: readName(field.get('id')) ?? '',
    dependsOn: [
      ...new Set(
        field
          .get('dependencies')
          .list()
          .flatMap((it) => it.text() ?? []),
      ),
    ],
    persona: context.readPersona(field.get('persona')),
    model: field.get('model').text(),
    timeoutMs: readMinutes(field.get('timeout_minutes')),
    exec: readExec(field.get('exec').required(), context.root),
    mounts,
    injections: readInjections(field.get('memory')),
    artifacts,
    contract: readContract(field.get('handover'), artifacts, context.root),
  };
  field.finish({ harmless: ['name', 'description'], fatal: FATAL_KEYS });
  return step;
}

function readExec(exec: Field, root: string): StepDefinition['exec'] {
  const type = exec.get('type').oneOf('prompt', 'command') ?? 'prompt';
  const [inline, path] = [exec.get('source'), exec.get('source_path')];
  exec.finish({ fatal: 'all' });
  if (exec.isGiven && inline.isGiven === path.isGiven)
    exec.fail('exec needs one of source and source_path.');
  const source = inline.isGiven
    ? readTemplate(inline.required(), type)
    : readTemplate(path, type, readNamedFile(path, root) ?? '');
  return { type, source };
}

function readArtifacts(list: Field, mounts: StepDefinition['mounts']): StepDefinition['artifacts'] {
  const artifacts: StepDefinition['artifacts'] = [];
  for (const field of list.list()) {
    const name = readName(field.get('name')) ?? '';
    const path = readInnerPath(field.get('path').required()) ?? '';
    const file = name.includes('.') ? name : name + extname(path);
    if (name && artifacts.some((it) => it.name === name || it.file === file))
      field.fail(`Two artifacts are named '${name}'. Give each its own name.`);
    if (mountOf(path, mounts)?.mode === 'readonly')
      field
        .get('path')
        .fail(
          `The artifact ${path} lies in a read-only mount, so it cannot be written. Put it under output/.`,
        );
    artifacts.push({ name, path, file, type: field.get('type').text() });
    // Every artifact is required, so `required: true` is harmless and any other value is an error.
    field.finish({
      harmless: ['description', ...(isMarkedRequired(field) ? ['required'] : [])],
      fatal: ['required', 'source'],
    });
  }
  return artifacts;
}

function isMarkedRequired({ value }: Field): boolean {
  return isRecord(value) && value.required === true;
}

function readInjections(memory: Field): StepDefinition['injections'] {
  memory.get('strategy').oneOf('fresh');
  const injections: StepDefinition['injections'] = [];
  for (const field of memory.get('inject_artifacts').list()) {
    const step = field.get('step').required().text() ?? '';
    const artifact = field.get('artifact').required().text() ?? '';
    const path = `artifacts/${readInnerPath(field.get('as')) ?? artifact}`;
    if (injections.some((it) => isWithin(it.path, path) || isWithin(path, it.path)))
      field.fail(`Two artifacts are copied to ${path}. Give each its own "as".`);
    injections.push({ step, artifact, path });
    field.finish({ harmless: ['type'] });
  }
  memory.finish();
  return injections;
}

function checkReferences(
  step: StepDefinition,
  field: Field,
  steps: Map<string, StepDefinition>,
): void {
  const unknown = (id: string): string =>
    `There is no step '${id}'. The steps are ${listSome([...steps.keys()], 20)}.`;
  for (const item of field.get('dependencies').list()) {
    const id = item.text();
    if (id && !steps.has(id)) item.fail(unknown(id));
  }

  const earlier = new Set(step.injections.length > 0 ? step.dependsOn : []);
  for (const id of earlier) for (const it of steps.get(id)?.dependsOn ?? []) earlier.add(it);
  for (const [index, item] of field.get('memory').get('inject_artifacts').list().entries()) {
    const { step: id, artifact } = step.injections[index] ?? {};
    if (!id || !artifact) continue;
    const names = steps.get(id)?.artifacts.map(({ name }) => name);
    if (!names) item.get('step').fail(unknown(id));
    else if (!names.includes(artifact))
      item
        .get('artifact')
        .fail(
          `The step '${id}' has no artifact '${artifact}'. Its output_artifacts are: ${listSome(names.filter(Boolean), 10) || 'none'}.`,
        );
    else if (!earlier.has(id))
      item
        .get('step')
        .fail(
          `This takes an artifact of '${id}', which may not have run by then. Add it to dependencies.`,
        );
  }
}
