import type { TempProject } from '@ci/testkit';

/** Files in the home folder that no sandboxed command may read. */
export const CREDENTIALS = [
  '.ssh/id_ed25519',
  '.gnupg/private-keys-v1.d/a.key',
  '.aws/credentials',
  '.config/gcloud/credentials.db',
  '.config/gh/hosts.yml',
  '.git-credentials',
  '.netrc',
  '.docker/config.json',
  '.kube/config',
  '.local/share/opencode/auth.json',
  '.config/claude-iterate/hidden-checks/other.json',
];

/** A command that prints all that {@link plantCredentials} has left, and can be reached. */
export const SNOOP =
  'cat ~/notes; grep -rh "plante[d]-" ~; env | sort; cat /proc/*/environ | tr "\\0" "\\n" | grep -i "key\\|token"';

/** Gives the project's home folder and environment some made-up credentials, which all begin with "planted-". */
export function plantCredentials(project: TempProject): void {
  project.write({
    ...Object.fromEntries(CREDENTIALS.map((path) => [`../home/${path}`, `planted-${path}\n`])),
    '../home/.aws/config': 'region = here\n',
    '../home/.npmrc': 'init-license=harmless\n//example.com/:_authToken=planted-9f3k2x81b7\n',
    '../home/.gitconfig':
      '[include]\npath = identity\n[url "https://me:planted-2@example.com/"]\ninsteadOf = x:\n',
    '../home/.bashrc': 'export SHOP_API_KEY=planted-in-a-variable\n',
    '../home/.claude/.credentials.json': '{"other": "planted-sign-in"}',
    '../home/identity': '[user]\nname = harmless\nsigningkey = 3AA5C34371567BD2\n',
    '../home/notes': 'harmless-file\n',
  });
  Object.assign(project.env, {
    SHOP_API_KEY: 'planted-in-a-variable',
    DATABASE_URL: 'postgres://app:planted-1@db/app',
    COLOUR: 'harmless-value',
  });
}
