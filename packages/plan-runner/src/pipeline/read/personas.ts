import { basename, resolve } from 'node:path';
import type { Hooks } from '@ci/agent/internal';
import { statIfPresent } from '@ci/files';
import { listSome, shellJoin } from '@ci/schema';
import { PERMISSION_RULE } from '@ci/schema/internal';
import type { Field } from './field.js';
import { readNamedFile } from './paths.js';
import type { Persona } from './pipeline.js';

type Adapter = Pick<Persona, 'agent' | 'binary' | 'allow' | 'deny'>;

const HOOK_EVENTS = ['PreToolUse', 'PostToolUse'];

/**
 * Returns a function that reads the persona that a field names. Earlier files override later ones,
 * and unused personas are not read.
 */
export function personaReader(
  files: Field[],
  root: string,
  agents: string[],
): (name: Field) => Persona | undefined {
  const personas = files.map((file) => file.get('personas'));
  const adapters = files.map((file) => file.get('adapters'));
  const read = new Map<string, Persona>();

  return (field) => {
    const name = field.text();
    if (name === undefined || read.has(name)) return read.get(name ?? '');
    const persona = lookUp(field, personas, 'personas');
    if (!persona) return undefined;
    const adapter = readAdapter(persona.get('adapter'), adapters, agents);
    const own = readPermissions(persona.get('permissions'));
    read.set(name, {
      name,
      agent: adapter.agent,
      binary: adapter.binary,
      systemPrompt:
        readNamedFile(persona.get('system_prompt_file'), root) ??
        persona.get('description').text() ??
        '',
      model: persona.get('model').text(),
      allow: [...new Set([...adapter.allow, ...own.allow])],
      deny: [...new Set([...adapter.deny, ...own.deny])],
      hooks: readHooks(persona.get('hooks'), root),
    });
    persona.finish({
      harmless: ['description'],
      fatal: ['sandbox', 'system_prompt', 'allowed_tools', 'deny'],
    });
    return read.get(name);
  };
}

function lookUp(
  field: Field,
  sections: Field[],
  what: string,
  others: string[] = [],
): Field | undefined {
  const name = field.text() ?? '';
  const section = sections.find((it) => it.keys().includes(name));
  if (section) return section.get(name);
  const known = listSome([...new Set([...sections.flatMap((it) => it.keys()), ...others])], 10);
  return field.fail(
    `The ${what.slice(0, -1)} '${name}' is not defined. Add it under "${what}:" in this file or in muzzle.yaml${known && `, or use one of: ${known}`}.`,
  );
}

/**
 * An adapter stands for the agent with its name, or else with its program's name. Any other program
 * is run as Claude Code.
 */
function readAdapter(field: Field, adapters: Field[], agents: string[]): Adapter {
  const name = field.text() ?? '';
  const isAgent = agents.includes(name) && !adapters.some((it) => it.keys().includes(name));
  const adapter =
    field.isGiven && !isAgent ? lookUp(field, adapters, 'adapters', agents) : undefined;
  if (!adapter) return { agent: isAgent ? name : undefined, allow: [], deny: [] };
  const binary = adapter.get('binary').text();
  adapter.get('mode').oneOf('headless');
  adapter.get('output_format').oneOf('json', 'stream-json');
  const permissions = readPermissions(adapter.get('default_permissions'));
  adapter.finish();
  const agent = [name, basename(binary ?? '')].find((it) => agents.includes(it)) ?? 'claude';
  return { ...permissions, agent, binary: binary === agent ? undefined : binary };
}

function readPermissions(permissions: Field): Pick<Persona, 'allow' | 'deny'> {
  const rulesOf = (key: string): string[] =>
    permissions
      .get(key)
      .list()
      .flatMap((item) => {
        const rule = item.text();
        if (rule === undefined || PERMISSION_RULE.test(rule)) return rule ?? [];
        return (
          item.fail(
            `'${rule}' is not a rule. Write a tool's name, such as Read or "Bash(npm test:*)".`,
          ) ?? []
        );
      });
  const rules = { allow: rulesOf('allowed_tools'), deny: rulesOf('deny') };
  permissions.finish({ fatal: 'all' });
  return rules;
}

function readHooks(field: Field, root: string): Hooks {
  const hooks = HOOK_EVENTS.map((event): [string, Hooks[string]] => [
    event,
    field
      .get(event)
      .list()
      .map((hook) => {
        const matcher = hook.get('matcher').text() ?? '*';
        const command = fromProject(hook.get('command').required().text() ?? '', root);
        hook.finish();
        return { matcher, command };
      }),
  ]);
  field.finish({ fatal: 'all' });
  return Object.fromEntries(hooks.filter(([, list]) => list.length > 0));
}

/**
 * Makes the path of a hook's script absolute. The hook runs in the step's folder, but the script
 * that it names, alone or after an interpreter, is in the project.
 */
function fromProject(command: string, root: string): string {
  return command.replace(
    /^(\s*(?:\w+\s+)?)([\w.-]*[./][\w./-]+)(?=\s|$)/,
    (all, before: string, word: string) =>
      statIfPresent(resolve(root, word))?.isFile()
        ? before + shellJoin([resolve(root, word)])
        : all,
  );
}
