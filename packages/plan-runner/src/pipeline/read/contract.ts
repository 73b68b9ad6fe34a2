import { compileSchema } from '../json-schema.js';
import type { Field } from './field.js';
import { readInnerPath, readNamedFile } from './paths.js';
import type { Contract, StepDefinition } from './pipeline.js';
import { readTemplate } from './template.js';

/** Reads the contract in a step's `handover`. */
export function readContract(
  handover: Field,
  artifacts: StepDefinition['artifacts'],
  root: string,
): Contract | undefined {
  const field = handover.get('contract');
  handover.finish({ fatal: ['contracts', 'on_review_fail', 'target_step'] });
  if (!field.isGiven) return undefined;

  const type = field.get('type').required().oneOf('json_schema', 'test_suite');
  const policy = {
    mustPass: field.get('must_pass').flag() ?? true,
    halts: field.get('on_failure').oneOf('retry', 'halt') === 'halt',
    maxRetries: field.get('max_retries').number({ least: 0, isWhole: true }),
  };
  if (!type) return undefined;
  const contract: Contract =
    type === 'test_suite'
      ? { ...policy, type, command: readTemplate(field.get('command').required(), 'command') }
      : {
          ...policy,
          type,
          schema: readSchema(field, root),
          source: readSource(field.get('source'), artifacts),
        };
  field.finish({ fatal: ['dir'] });
  return contract;
}

function readSource(field: Field, artifacts: StepDefinition['artifacts']): string {
  const json = artifacts.filter(({ path, type }) => type === 'json' || path.endsWith('.json'));
  if (!field.isGiven && json.length === 1) return json[0]?.path ?? '';
  return readInnerPath(field.required()) ?? '';
}

function readSchema(contract: Field, root: string): unknown {
  const [inline, path] = [contract.get('schema'), contract.get('schema_path')];
  if (inline.isGiven === path.isGiven)
    return contract.fail('A json_schema contract needs one of schema and schema_path.');
  const field = inline.isGiven ? inline : path;
  try {
    const schema = typeof field.value === 'object' ? field.value : parseSchema(field, root);
    if (schema !== undefined) compileSchema(schema);
    return schema;
  } catch (error) {
    return field.fail(
      `${field.name} is not a valid JSON Schema: ${error instanceof Error ? error.message : ''}`,
    );
  }
}

function parseSchema(field: Field, root: string): unknown {
  const written = field.text() ?? '';
  const text = written.trimStart().startsWith('{') ? written : readNamedFile(field, root);
  return text === undefined ? undefined : JSON.parse(text);
}
