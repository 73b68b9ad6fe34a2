import type { Breach, Terms } from '@ci/schema';

/** The ways in which `now` differs from what was agreed. Pure. */
export function findBreaches(agreed: Terms, now: Terms): Breach[] {
  return [...settingBreaches(agreed, now), ...fileBreaches(agreed, now)];
}

function settingBreaches(agreed: Terms, now: Terms): Breach[] {
  return agreed.settings.flatMap(({ name, digest, shown }) => {
    const current = now.settings.find((setting) => setting.name === name);
    if (current?.digest === digest) return [];
    const after = current?.shown ?? 'something unreadable';
    const change = after === shown ? 'edited' : `changed from ${shown} to ${after}`;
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
