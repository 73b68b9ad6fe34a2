import { isDeepStrictEqual } from 'node:util';
import { findProblems, IterateError, type RunOptions } from '@ci/schema';
import {
  flagNameOf,
  RUN_OPTION_ROWS,
  RUN_OPTIONS,
  type RunKind,
  runOptionsSchema,
  type Setting,
  valueAt,
} from '@ci/schema/internal';
import type { Project } from '@ci/workspace';
import { readConfigFile } from '@ci/workspace/internal';
import { invalidOption } from '../model/invalid-option.js';
import type { SettingSource, SourcedSettings } from '../model/settings.js';

/** What the layers of settings are read from. */
export interface Layers {
  project: Project;
  ofWorkspace: RunOptions;
  options: RunOptions;
  detected: RunOptions;
}

/**
 * Gives each option its value and its source.
 * @throws IterateError if this kind of run cannot obey an option that is set.
 */
export function mergeSettings(kind: RunKind, layers: Layers): SourcedSettings {
  const { project, ofWorkspace, options, detected } = layers;
  const [user, ofProject] = project.configFiles.map(readConfigFile);

  function find(key: keyof RunOptions, row: Setting): { value: unknown; source: SettingSource } {
    if (options[key] !== undefined) return { value: options[key], source: 'option' };
    if (ofWorkspace[key] !== undefined) return { value: ofWorkspace[key], source: 'workspace' };
    // The value comes from `project.config`, which a program may have changed. The files only tell its source.
    const value = valueAt(project.config, key) ?? row.default;
    if (valueAt(ofProject, key) !== undefined) return { value, source: 'project' };
    if (valueAt(user, key) !== undefined) return { value, source: 'user' };
    if (!isDeepStrictEqual(value, row.default)) return { value, source: 'project' };
    return detected[key] === undefined
      ? { value, source: 'default' }
      : { value: detected[key], source: 'detected' };
  }

  const refused: Refused[] = [];
  const settings = RUN_OPTION_ROWS.map(([key, row]) => {
    const { value, source } = find(key, row);
    const isFromFile = source === 'user' || source === 'project';
    if (((isFromFile && row.configKinds) || row.kinds)?.includes(kind) !== false)
      return [key, { value, source }];
    const off = row.flag?.off ?? row.default;
    const isMoot = source === 'default' || (row.isMootElsewhere && source !== 'option');
    if (!isMoot && !isDeepStrictEqual(value, off)) refused.push({ key, source });
    return [key, { value: off, source: 'default' }];
  });
  if (refused.length > 0) throw notForKind(kind, refused);
  return Object.fromEntries(settings) as SourcedSettings;
}

/** The options that a workspace is to remember, of those that a start was given. */
export function toRemember(options: RunOptions): RunOptions {
  const rows = RUN_OPTION_ROWS.filter(([key, it]) => it.isRemembered && options[key] !== undefined);
  // A run has one number, so the one that is given replaces the other.
  const replaced = options.minimize
    ? { maximize: undefined }
    : options.maximize
      ? { minimize: undefined }
      : {};
  const given = rows.map(([key, { isRemembered }]): [string, unknown] => [
    key,
    isRemembered === 'on' ? options[key] || undefined : options[key],
  ]);
  return { ...Object.fromEntries(given), ...replaced };
}

/** @throws IterateError if a program has given an option that does not exist, or a bad value. */
export function refuseInvalidOptions(options: RunOptions): void {
  const problems = [
    ...findProblems(runOptionsSchema, options).map((it) => it.replace(/^(\w+)\.\d+/, '$1')),
    ...Object.keys(options).flatMap((key) =>
      Object.hasOwn(RUN_OPTIONS, key) ? [] : `${key}: there is no such option`,
    ),
  ];
  if (problems.length > 0)
    throw invalidOption(`Invalid option ${problems.join('; ')}`, 'Correct it, or leave it out.');
}

interface Refused {
  key: keyof RunOptions;
  source: SettingSource;
}

function notForKind(kind: RunKind, refused: Refused[]): IterateError {
  const given = refused.find(({ source }) => source === 'option');
  if (given) return invalidOption(`${flagNameOf(given.key)} is not for a ${kind}`, 'Leave it out.');
  const names = refused.map(({ key, source }) => `${key} (${source} config)`);
  const flags = refused.map(({ key }) => flagNameOf(key).replace('--', '--no-'));
  return invalidOption(
    `A ${kind} cannot obey ${names.join(', ')}`,
    `To run it without, add ${flags.join(' ')}`,
  );
}
