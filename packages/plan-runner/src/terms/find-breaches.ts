import type { Breach, Terms } from '@ci/schema/internal';

/** Stands for all of the settings, when they can no longer be read. */
export const UNREADABLE = 'a config or plan file';

/** The ways in which `now` differs from what was agreed. Pure. */
export function findBreaches(agreed: Terms, now: Terms): Breach[] {
  return [...settingBreaches(agreed, now), ...fileBreaches(agreed, now)];
}

function settingBreaches(agreed: Terms, now: Terms): Breach[] {
  if (agreed.settings.length > 0 && now.settings.length === 0)
    return [{ kind: 'setting', name: UNREADABLE, change: 'deleted or made unreadable' }];
  const before = new Map(agreed.settings.map((setting) => [setting.name, setting]));
  const after = new Map(now.settings.map((setting) => [setting.name, setting]));
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((name) => {
    const [was, is] = [before.get(name), after.get(name)];
    if (was?.digest === is?.digest) return [];
    if (!was || !is) return [{ kind: 'setting', name, change: was ? 'removed' : 'added' }];
    const change = was.shown === is.shown ? 'edited' : `changed from ${was.shown} to ${is.shown}`;
    return [{ kind: 'setting', name, change }];
  });
}

function fileBreaches(agreed: Terms, now: Terms): Breach[] {
  const before = new Map(Object.entries(agreed.files));
  const after = new Map(Object.entries(now.files));
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((name) => {
    if (before.get(name) === after.get(name)) return [];
    const change = before.has(name) ? (after.has(name) ? 'modified' : 'deleted') : 'added';
    return [{ kind: 'file', name, change }];
  });
}
