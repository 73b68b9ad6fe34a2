import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin } from '@ci/files';
import { bypassesPermissions } from '@ci/schema/internal';
import type { AgentRequest } from '../agent.js';
import { type Rights, wholeFolders } from '../call/rights.js';
import { flag, without } from '../flags.js';

/** The user's flags that would replace our sandbox. */
const WIDENING = [
  '-s',
  '--sandbox',
  '--add-dir',
  '--approve-for-me',
  '--full-auto',
  '--yolo',
  '--dangerously-bypass-approvals-and-sandbox',
  '--dangerously-bypass-hook-trust',
];

interface Setting {
  request: AgentRequest;
  rights: Rights;
  /** The user's own. */
  flags: string[];
  mcpServers: string[];
  /** The one temp folder that commands can write. */
  tempDir: string;
  schemaFile?: string;
}

/** The arguments of `codex exec`. Pure, but for looking at which files are there. */
export function buildArguments(setting: Setting): string[] {
  const { request, rights, flags, mcpServers, schemaFile } = setting;
  const { access, model, budgetUsd } = request;
  const isReader = access.kind === 'read';
  const isConfined = isReader || access.sandbox !== undefined;
  // What the call spends is read from its session file.
  const dropped = [
    '--ephemeral',
    ...(isConfined || !bypassesPermissions(flags) ? WIDENING : []),
    ...(model ? ['-m', '--model'] : []),
  ];
  const disabled = [
    // With the service unreachable, it would print "Reconnecting" for good, and so never be idle.
    'unbounded_connection_retries',
    // Subagents spend in session files of their own.
    ...(budgetUsd === undefined ? [] : ['multi_agent', 'multi_agent_v2']),
    ...(isReader ? ['hooks', 'apps', 'plugins'] : []),
  ];
  return [
    'exec',
    ...without(flags, dropped),
    '--json',
    '--skip-git-repo-check',
    // A command that one of the user's rules allows would run outside the sandbox.
    '--ignore-rules',
    ...set('approval_policy', '"never"'),
    ...disabled.flatMap((feature) => ['--disable', feature]),
    ...(rights.isUnlimited && !isConfined ? ['-s', 'danger-full-access'] : confinementOf(setting)),
    ...(rights.isUnlimited || rights.tools.includes('WebSearch')
      ? []
      : set('web_search', '"disabled"')),
    ...(isReader ? mcpServers.flatMap((it) => set(`mcp_servers.${it}.enabled`, 'false')) : []),
    ...(isReader && access.distrustsProject ? set('project_doc_max_bytes', '0') : []),
    // An earlier agent may have written the project's own config, whose servers and hooks run outside the sandbox.
    ...(isConfined
      ? set('projects', `{${JSON.stringify(request.cwd)}={trust_level="untrusted"}}`)
      : []),
    ...flag('--model', model ? [model] : []),
    ...flag('--output-schema', schemaFile ? [schemaFile] : []),
    '-',
  ];
}

/**
 * A profile in which commands can read everything, write the paths given, and reach the hosts given.
 * With the network plainly off, test suites could not listen on loopback. The proxy gives them a loopback of their own.
 */
export function profileArguments(paths: Record<string, string>, hosts: string[]): string[] {
  const table = (entries: [string, string][]): string =>
    `{${entries.map((it) => it.map((word) => JSON.stringify(word)).join('=')).join(',')}}`;
  const filesystem = table(Object.entries({ ':root': 'read', ...paths }));
  const domains = table(hosts.map((host) => [host, 'allow']));
  const network = `{enabled=true,allow_local_binding=true,domains=${domains}}`;
  return [
    '--enable',
    'network_proxy',
    ...set('default_permissions', '"claude-iterate"'),
    ...set('permissions.claude-iterate', `{filesystem=${filesystem},network=${network}}`),
  ];
}

function confinementOf({ request: { access }, rights, tempDir }: Setting): string[] {
  if (access.kind === 'read') return profileArguments({}, []);
  const folders = [
    ...wholeFolders(rights.allowed.edits),
    tempDir,
    ...(access.sandbox?.folders ?? []),
  ];
  // Only a folder can be made writable. So that of a single file is, less all else that it holds.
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
  return profileArguments(paths, access.sandbox?.hosts ?? []);
}

/** The files and folders that commands may not write, whether or not they exist. */
export function guardedPaths({ denied }: Rights): string[] {
  return [...new Set(denied.edits.map((it) => it.replace(/\/\*$/, '')))];
}

function set(key: string, toml: string): string[] {
  return ['-c', `${key}=${toml}`];
}
