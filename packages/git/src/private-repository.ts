import { cpSync, existsSync, lstatSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { makeFolder, readText, removeTree, statIfPresent } from '@ci/files';
import { readFolder } from '@ci/files/internal';
import { type Git, splitEntries } from './git.js';
import { copyIndex } from './open-store.js';

/** The user's repository. */
interface Lender {
  git: Git;
  commonDir: string;
  readConfig(this: void): Promise<string>;
}

/** What a private repository gets a copy of, if the user's repository has it. */
const COPIED = ['info/exclude', 'info/attributes', 'shallow', 'git-crypt'];

/** The settings that describe the user's own folders, or that would lead back to them. */
const NOT_COPIED =
  /^(include|hook\.|maintenance\.|lfs\.storage|index\.sparse|extensions\.(?!objectformat|partialclone)|core\.(bare|worktree|hookspath|fsmonitor|sparsecheckout|repositoryformatversion))/;

const LIST_REFS = [
  'for-each-ref',
  '--format=%(objectname) %(refname) %(symref)',
  ...['heads', 'tags', 'remotes', 'replace'].map((it) => `refs/${it}`),
];

/**
 * The `.git` folder that agents, setups and checks find in a worktree. It borrows the user's objects, and has
 * copies of their branches and config. So its stash, hooks and config are its own, and nothing done in it
 * reaches the user. Whatever format the user's refs have, this one is in git's plain format, which takes no
 * process to make.
 */
export class PrivateRepository {
  readonly path: string;
  readonly #repository: Lender;
  #indexStamp = '';

  constructor(top: string, repository: Lender) {
    this.path = join(top, '.git');
    this.#repository = repository;
  }

  get isIntact(): boolean {
    return (
      ['index', 'HEAD'].every((it) => existsSync(join(this.path, it))) &&
      this.#readAlternates() === this.#alternates
    );
  }

  /** Whether it borrows from another repository, such as the one that the user's was copied from. */
  get isForeign(): boolean {
    const found = this.#readAlternates();
    return found !== undefined && found !== this.#alternates && existsSync(found.trimEnd());
  }

  /** Replaces whatever is there with a new repository. It has no HEAD until {@link show} is called. */
  async create(): Promise<void> {
    const { git, commonDir, readConfig } = this.#repository;
    const [config, refs] = await Promise.all([readConfig(), git(LIST_REFS)]);
    // While there is no `.git`, a `git worktree prune` would take the worktree for gone.
    if (!lstatSync(this.path, { throwIfNoEntry: false })?.isDirectory())
      rmSync(this.path, { force: true });
    for (const { name } of readFolder(this.path)) removeTree(join(this.path, name));
    for (const folder of ['refs/heads', 'refs/tags', 'hooks', 'info'])
      makeFolder(join(this.path, folder));
    const listing = refs.toString();
    const packed = listing.replace(/^.*[^ \n]\n| $/gm, '');
    const symbolic = Array.from(
      listing.matchAll(/^\S+ (\S+) (\S+)$/gm),
      ([, name = '', target]) => [name, `ref: ${target}\n`],
    );
    const files = Object.entries({
      config,
      'packed-refs': packed,
      'objects/info/alternates': this.#alternates,
    });
    for (const [name = '', content = ''] of [...files, ...symbolic]) {
      makeFolder(dirname(join(this.path, name)));
      writeFileSync(join(this.path, name), content);
    }
    for (const name of COPIED.filter((it) => existsSync(join(commonDir, it))))
      cpSync(join(commonDir, name), join(this.path, name), { recursive: true, dereference: true });
  }

  /** Gives it a copy of that index, and detaches its HEAD at `commit`. Call this only when nothing runs here. */
  show(index: string, commit: string): void {
    if (!statIfPresent(this.path)?.isDirectory()) return;
    for (const name of ['index', 'HEAD', 'logs/HEAD', 'index.lock', 'HEAD.lock'])
      rmSync(join(this.path, name), { force: true });
    writeFileSync(join(this.path, 'HEAD'), `${commit}\n`);
    copyIndex(index, join(this.path, 'index'));
    this.#indexStamp = this.#stampIndex();
  }

  /** Whether its index and HEAD are still as {@link show} left them. */
  isUntouched(commit: string): boolean {
    return (
      this.#indexStamp === this.#stampIndex() &&
      readFileSync(join(this.path, 'HEAD'), 'utf8') === `${commit}\n`
    );
  }

  get #alternates(): string {
    return `${join(this.#repository.commonDir, 'objects')}\n`;
  }

  #readAlternates(): string | undefined {
    return readText(join(this.path, 'objects/info/alternates'));
  }

  #stampIndex(): string {
    const stats = statIfPresent(join(this.path, 'index'));
    return `${stats?.ino} ${stats?.ctimeMs}`;
  }
}

/**
 * The config file for a private repository: all that holds in the user's repository and not everywhere,
 * which includes what a global `includeIf` gives to that folder alone.
 */
export async function readPrivateConfig(git: Git): Promise<string> {
  const list = async (...flags: string[]): Promise<string[]> =>
    splitEntries(await git([...flags, 'config', '--list', '-z']));
  const [here, everywhere] = await Promise.all([list(), list('--git-dir=/dev/null')]);
  for (const entry of everywhere) if (here.includes(entry)) here.splice(here.indexOf(entry), 1);
  const copied = here.filter((entry) => !NOT_COPIED.test(entry));
  const version = Number(copied.some((entry) => entry.startsWith('extensions.')));
  const own = [`core.repositoryformatversion\n${version}`, 'gc.auto\n0', 'maintenance.auto\nfalse'];
  return [...copied, ...own].map(formatSetting).join('');
}

/** Turns an entry of `git config --list -z` into lines of a config file. */
function formatSetting(entry: string): string {
  const [, section, subsection, name, value = 'true'] =
    /^([^.]+)(?:\.([^\n]*))?\.([^.\n]+)(?:\n(.*))?$/s.exec(entry) ?? [];
  const quote = (text: string): string =>
    `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  const heading = subsection === undefined ? section : `${section} ${quote(subsection)}`;
  return `[${heading}]\n\t${name} = ${quote(value)}\n`;
}

/**
 * A repository whose private copies lack the settings that hold a secret, such as the header that CI signs in with.
 * `files` are the user's config files that have those settings.
 */
export async function withoutCredentials<Own extends Lender & { top: string }>(
  repository: Own,
  holdsSecret: (text: string) => boolean,
): Promise<{ repository: Own; files: string[] }> {
  const list = [
    '-C',
    repository.top,
    'config',
    '--list',
    '--local',
    '--includes',
    '--show-origin',
    '-z',
  ];
  const fields = splitEntries(await repository.git(list));
  const files = fields
    .filter((_, at) => at % 2 === 0 && holdsSecret(fields[at + 1] ?? ''))
    .map((origin) => resolve(repository.top, origin.replace(/^file:/, '')));
  const readConfig = async (): Promise<string> =>
    (await repository.readConfig()).replace(/\[.*\n\t.*\n/g, (it) => (holdsSecret(it) ? '' : it));
  return { repository: { ...repository, readConfig }, files };
}
