import { DEFAULT_CONFIG, type Protection, type Violation } from '@ci/schema';
import { valueAt } from '@ci/schema/internal';

/** The name in the one violation that stands for all settings, when they can no longer be read. */
export const UNREADABLE = 'a config or plan file';

/** The ways in which the settings differ from what was agreed. Pure. */
export function findSettingViolations(
  agreed: Protection['settings'],
  now: Protection['settings'],
): Violation[] {
  if (agreed.length > 0 && now.length === 0)
    return [{ kind: 'setting', name: UNREADABLE, change: 'deleted or made unreadable' }];
  const before = new Map(agreed.map((setting) => [setting.name, setting]));
  const after = new Map(now.map((setting) => [setting.name, setting]));
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((name) => {
    const [was, is] = [before.get(name), after.get(name)];
    if (was?.digest === is?.digest) return [];
    // A journal lacks the settings that were made protected after it was written.
    if (!was && is?.shown === JSON.stringify(valueAt(DEFAULT_CONFIG, name) ?? null)) return [];
    if (!was || !is) return [{ kind: 'setting', name, change: was ? 'removed' : 'added' }];
    const change = was.shown === is.shown ? 'edited' : `changed from ${was.shown} to ${is.shown}`;
    return [{ kind: 'setting', name, change }];
  });
}

/** The ways in which the files differ from what was agreed. Pure. */
export function findFileViolations(
  agreed: Protection['files'],
  now: Protection['files'],
): Violation[] {
  const before = new Map(Object.entries(agreed));
  const after = new Map(Object.entries(now));
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((name) => {
    if (before.get(name) === after.get(name)) return [];
    const change = before.has(name) ? (after.has(name) ? 'modified' : 'deleted') : 'added';
    return [{ kind: 'file', name, change }];
  });
}
