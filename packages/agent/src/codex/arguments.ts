import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin } from '@ci/files';
import { listSecretVariables, mayBindLocally } from '@ci/files/internal';
import { bypassesPermissions } from '@ci/schema/internal';
import type { AgentRequest } from '../agent.js';
import { type Rights, wholeFolders } from '../call/rights.js';
import { flag, withoutFlags } from '../flags.js';

/** The user's flags that would replace our sandbox. */
const WIDENING_FLAGS = [
  '-s',
  '--sandbox',
  '--add-dir',
  '--approve-for-me',
  '--full-auto',
  '--yolo',
  '--dangerously-bypass-approvals-and-sandbox',
  '--dangerously-bypass-hook-trust',
];

interface ArgumentInputs {
  request: AgentRequest;
  rights: Rights;
  /** The user's own flags. */
  flags: string[];
  mcpServers: string[];
  /** The client's environment. */
  env: NodeJS.ProcessEnv;
  /** The one temp folder that commands can write. */
  tempDir: string;
  schemaFile?: string;
}

/** Builds the arguments of `codex exec`. It looks at which files exist, and does no other I/O. */
export function buildArguments(inputs: ArgumentInputs): string[] {
  const { request, rights, flags, mcpServers, schemaFile } = inputs;
  const { access, model, effort, budgetUsd, withheld } = request;
  const isReader = access.kind === 'read';
  const isConfined = isReader || access.sandbox !== undefined;
  // `--ephemeral` would turn off the session file, from which the call's spending is read.
  const dropped = [
    '--ephemeral',
    ...(isConfined || !bypassesPermissions(flags) ? WIDENING_FLAGS : []),
    ...(model ? ['-m', '--model'] : []),
  ];
  const disabled = [
    // With the service unreachable, Codex would print "Reconnecting" forever and never time out as
    // idle.
    'unbounded_connection_retries',
    // Subagents record their spending in separate session files, which we do not count.
    ...(budgetUsd === undefined ? [] : ['multi_agent', 'multi_agent_v2']),
    ...(isReader ? ['hooks', 'apps', 'plugins'] : []),
    // A snapshot of the user's shell would export their variables again.
    ...(withheld ? ['shell_snapshot'] : []),
  ];
  return [
    'exec',
    ...withoutFlags(flags, dropped),
    '--json',
    '--skip-git-repo-check',
    // A command that one of the user's rules allows would run outside the sandbox.
    '--ignore-rules',
    ...set('approval_policy', '"never"'),
    ...disabled.flatMap((feature) => ['--disable', feature]),
    ...(rights.isUnlimited && !isConfined ? ['-s', 'danger-full-access'] : confinementOf(inputs)),
    ...(rights.isUnlimited || rights.tools.includes('WebSearch')
      ? []
      : set('web_search', '"disabled"')),
    ...(isReader ? mcpServers.flatMap((it) => set(`mcp_servers.${it}.enabled`, 'false')) : []),
    ...(isReader && access.distrustsProject ? set('project_doc_max_bytes', '0') : []),
    // An earlier agent may have written the project's own config, whose servers and hooks run outside the sandbox.
    ...(isConfined
      ? set('projects', `{${JSON.stringify(request.cwd)}={trust_level="untrusted"}}`)
      : []),
    ...(withheld
      ? set(
          'shell_environment_policy.exclude',
          JSON.stringify(listSecretVariables(inputs.env, withheld.allowEnv)),
        )
      : []),
    ...flag('--model', model),
    ...(effort ? set('model_reasoning_effort', JSON.stringify(effort)) : []),
    ...flag('--output-schema', schemaFile),
    '-',
  ];
}

/**
 * Arguments for a permission profile in which commands can read everything, write the given paths,
 * and reach the given hosts. The network goes through a proxy that gives commands their own
 * loopback, because with the network simply off, test suites could not listen on loopback.
 */
export function profileArguments(paths: Record<string, string>, hosts: string[]): string[] {
  const table = (entries: [string, string][]): string =>
    `{${entries.map((it) => it.map((word) => JSON.stringify(word)).join('=')).join(',')}}`;
  const filesystem = table(Object.entries({ ':root': 'read', ...paths }));
  const domains = table(hosts.map((host) => [host, 'allow']));
  const network = `{enabled=true,allow_local_binding=${mayBindLocally(hosts)},domains=${domains}}`;
  return [
    '--enable',
    'network_proxy',
    ...set('default_permissions', '"claude-iterate"'),
    ...set('permissions.claude-iterate', `{filesystem=${filesystem},network=${network}}`),
  ];
}

function confinementOf({
  request: { access, withheld },
  rights,
  tempDir,
}: ArgumentInputs): string[] {
  const hidden = Object.fromEntries(withheld?.paths.map((path) => [path, 'deny']) ?? []);
  if (access.kind === 'read') return profileArguments(hidden, []);
  const folders = [
    ...wholeFolders(rights.allowed.edits),
    tempDir,
    ...(access.sandbox?.folders ?? []),
  ];
  // Only a folder can be made writable. To open a single file, its folder is made writable and
  // everything else in that folder read-only.
  const parents = rights.files
    .map(dirname)
    .filter((it) => !folders.some((top) => isWithin(it, top)));
  const neighbours = parents
    .flatMap((parent) => readdirSync(parent).map((name) => join(parent, name)))
    .filter((path) => !rights.files.includes(path) && !folders.includes(path));
  const paths = Object.fromEntries([
    ...[...parents, ...folders].map((path): [string, string] => [path, 'write']),
    ...[...neighbours, ...guardedPaths(rights)].map((path): [string, string] => [path, 'read']),
  ]);
  return profileArguments({ ...paths, ...hidden }, access.sandbox?.hosts ?? []);
}

/** The files and folders that commands may not write, whether or not they exist. */
export function guardedPaths({ denied }: Rights): string[] {
  return [...new Set(denied.edits.map((it) => it.replace(/\/\*$/, '')))];
}

function set(key: string, toml: string): string[] {
  return ['-c', `${key}=${toml}`];
}
