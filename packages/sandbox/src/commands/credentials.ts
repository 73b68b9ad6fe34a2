import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { isWithin, realPath, statIfPresent } from '@ci/files';
import { readFolder, Secrets, secretsOf } from '@ci/files/internal';
import { outermost } from '../outermost.js';

/** The usual homes of credentials, from the home folder. */
const HOMES = [
  ['.ssh', '.gnupg', '.password-store', '.local/share/keyrings', 'Library/Keychains'],
  ['.aws', '.azure', '.config/gcloud', '.boto', '.s3cfg', '.oci'],
  ['.config/doctl', '.fly/config.yml'],
  ['.config/rclone', '.config/op', '.config/sops', '.vault-token', '.terraformrc'],
  ['.terraform.d/credentials.tfrc.json', '.pulumi/credentials.json'],
  ['.config/gh', '.config/hub', '.config/glab-cli', '.config/tea'],
  ['.git-credentials', '.config/git/credentials', '.netrc'],
  ['.docker', '.config/containers/auth.json', '.kube', '.config/helm'],
  ['.pypirc', '.cargo/credentials', '.cargo/credentials.toml', '.gem/credentials'],
  ['.cache/huggingface/token', '.pgpass', '.my.cnf', '.bash_history', '.zsh_history'],
  // The clients' own folders also hold what their commands need, so only the sign-ins are named.
  ['.claude/.credentials.json', '.claude.json', '.claude.json.backup', '.claude/backups'],
  ['.codex/auth.json', '.codex/.credentials.json', '.codex/shell_snapshots'],
  ['.gemini', '.local/share/opencode/auth.json', '.config/github-copilot'],
].flat();

/** Tools need these for their other settings, so each is hidden only if it holds a secret. */
const SETTINGS = [
  ['.npmrc', '.yarnrc.yml', '.bunfig.toml', '.config/pip/pip.conf', '.bundle/config'],
  ['.m2/settings.xml', '.gradle/gradle.properties', '.config/git/config', '.gitconfig'],
  ['.profile', '.bash_profile', '.bashrc', '.zshenv', '.zprofile', '.zshrc', '.env'],
  ['.claude/settings.json', '.codex/config.toml', '.config/opencode/opencode.json'],
].flat();

/** The variables that move one of those paths, or a folder above it. */
const MOVED_BY: Record<string, string> = {
  XDG_CONFIG_HOME: '.config',
  XDG_DATA_HOME: '.local/share',
  GNUPGHOME: '.gnupg',
  AWS_SHARED_CREDENTIALS_FILE: '.aws',
  AWS_CONFIG_FILE: '.aws',
  AWS_WEB_IDENTITY_TOKEN_FILE: '.aws',
  AZURE_CONFIG_DIR: '.azure',
  CLOUDSDK_CONFIG: '.config/gcloud',
  GOOGLE_APPLICATION_CREDENTIALS: '.config/gcloud',
  GH_CONFIG_DIR: '.config/gh',
  NETRC: '.netrc',
  DOCKER_CONFIG: '.docker',
  KUBECONFIG: '.kube',
  CARGO_HOME: '.cargo',
  NPM_CONFIG_USERCONFIG: '.npmrc',
  CLAUDE_CONFIG_DIR: '.claude',
  CODEX_HOME: '.codex',
};

/** The variables that point a tool to a copy of its settings, for the tools that need them to work at all. */
const READ_THROUGH: Record<string, string> = {
  '.config/git/config': 'GIT_CONFIG_GLOBAL',
  '.gitconfig': 'GIT_CONFIG_GLOBAL',
  '.npmrc': 'npm_config_userconfig',
};

export interface Credentials {
  /** Where credentials may be. A path need not exist. */
  paths: string[];
  /** For a file of settings among those paths: its text without the secrets, and the variable that would name a copy. */
  copies: { variable: string; text: string }[];
}

/** Finds the user's credentials. */
export function findCredentials(
  home: string,
  env: NodeJS.ProcessEnv,
  { holdsSecret, allowed }: { holdsSecret: (text: string) => boolean; allowed: string[] },
): Credentials {
  const placesOf = (path: string): string[] => [
    join(home, path),
    ...Object.entries(MOVED_BY).flatMap(([name, usual]) =>
      (isWithin(path, usual) && env[name] ? env[name].split(delimiter) : [])
        .filter(Boolean)
        .map((moved) => resolve(moved + path.slice(usual.length))),
    ),
  ];
  const all = SETTINGS.flatMap((name) =>
    placesOf(name).map((path) => ({
      path,
      variable: READ_THROUGH[name] ?? '',
      text: readIfPossible(path),
    })),
  );
  const settings = all.filter(({ text }) => holdsSecret(text));
  const ofClaude = env.CLAUDE_CONFIG_DIR ? [resolve(env.CLAUDE_CONFIG_DIR, '.claude.json')] : [];
  const isHidden = (path: string): boolean => withoutAllowed([path], allowed).length > 0;
  const clear = (line: string): string =>
    !holdsSecret(line) ? line : /^\s*\[/.test(line) ? '[withheld]' : '';
  return {
    paths: [...HOMES.flatMap(placesOf), ...settings.map(({ path }) => path), ...ofClaude],
    // A copy takes the place of all of a tool's files, and lies in another folder than those that they include.
    copies: all
      .filter(
        ({ variable }) =>
          variable && settings.some((it) => it.variable === variable && isHidden(it.path)),
      )
      .map(({ path, variable, text }) => ({
        variable,
        text: text
          .replace(/.+/g, clear)
          .replace(/(?<=^\s*path *= *"?)(?=[^\s"/~])/gm, () => `${dirname(path)}/`),
      })),
  };
}

/** Returns a test for whether settings hold a secret. In settings, unlike in code, a name such as `token` is enough. */
export function createSecretTest(env: NodeJS.ProcessEnv): (text: string) => boolean {
  const secrets = new Secrets(env);
  return (text) =>
    // Git's signing key is only the name of a key.
    secrets.find(text.replace(/^\s*signingkey\b.*/gim, '')).length > 0 ||
    Array.from(text.matchAll(/(?<!\w)(\w+)["']? ?[=:>] ?["']?([^\s"',<]+)/g)).some(
      ([, name = '', value]) => secretsOf(name, value).length > 0,
    );
}

/**
 * Resolves the `paths` that exist, and leaves out what is `allowed`. Not every sandbox can make an exception
 * within a hidden folder, so a folder that holds an allowed path is replaced by its other entries.
 */
export function withoutAllowed(paths: string[], allowed: string[]): string[] {
  const open = allowed.map(realPath);
  const hide = (path: string): string[] => {
    if (open.some((it) => isWithin(path, it))) return [];
    if (!open.some((it) => isWithin(it, path))) return [path];
    return readFolder(path).flatMap(({ name }) => hide(join(path, name)));
  };
  const real = paths.filter((it) => existsSync(it)).map(realPath);
  return outermost(real.filter((it) => !isWithin(it, '/dev')).flatMap(hide));
}

export function readIfPossible(path: string): string {
  try {
    return statIfPresent(path)?.isFile() ? readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}
