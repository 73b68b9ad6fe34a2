import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isWithin, realPath } from '@ci/files';
import { type Mount, mountOf, sourceOf } from '@ci/sandbox/internal';
import type { Field } from './field.js';
import { readInnerPath } from './paths.js';

export interface MountContext {
  root: string;
  /** Folders that no step may see, with their links resolved. */
  hidden: string[];
}

const RESERVED = ['artifacts', '.claude', 'CLAUDE.md', '.status.json'];

/** Reads the mounts in a step's `workspace`. */
export function readMounts(workspace: Field, mountContext: MountContext): Mount[] {
  const found = workspace
    .get('mount')
    .list()
    .flatMap((field) => {
      const mount = readMount(field, mountContext);
      return mount ? { field, mount } : [];
    });
  workspace.finish({ fatal: 'all' });

  const mounts = found.map(({ mount }) => mount);
  for (const [index, { field, mount }] of found.entries()) {
    const { target } = mount;
    const outer = mountOf(
      target,
      mounts.filter((it) => it.target !== target),
    );
    const place = outer && sourceOf(target, outer);
    if (mounts.slice(0, index).some((it) => it.target === target))
      field.fail(`Two mounts have the target /${target}. Give each its own.`);
    else if (place && (!existsSync(place) || realPath(place) !== place))
      field.fail(
        `The target /${target} lies in the mount /${outer.target}, so ${place} must exist, and be no link.`,
      );
  }
  return mounts;
}

function readMount(field: Field, mountContext: MountContext): Mount | undefined {
  const source = readSource(field.get('source').required(), mountContext);
  const targetField = field.get('target').required();
  const target = readInnerPath(targetField, { mayBeRooted: true });
  const mode = field.get('mode').oneOf('readonly', 'readwrite') ?? 'readonly';
  field.finish({ fatal: 'all' });
  if (
    target &&
    (RESERVED.some((it) => isWithin(target, it)) || (target === 'output' && mode === 'readonly'))
  )
    return targetField.fail(
      `The target /${target} is one of the step's own files. Choose another, such as /src.`,
    );
  return source && target ? { source, target, mode } : undefined;
}

function readSource(field: Field, { root, hidden }: MountContext): string | undefined {
  const written = field.text();
  if (!written) return undefined;
  const source = realPath(resolve(root, written));
  if (!existsSync(source))
    return field.fail(
      `The source ${written} does not exist. Create it, or correct the path, which is relative to ${root}`,
    );
  if (source === '/')
    return field.fail('The source / is the whole machine. For the project, write ./');
  const secret = hidden.find((it) => isWithin(source, it));
  return secret
    ? field.fail(
        `The source ${written} lies in ${secret}, which no step may see. Use inject_artifacts.`,
      )
    : source;
}
