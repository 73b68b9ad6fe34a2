const ENV_FILE = /(^|\/)(\.env([._-][^/]*)?|[^/]+\.env|\.dev\.vars)$/i;
const TEMPLATE =
  /(^|[._-])(example|sample|template|tpl|dist|defaults|schema)s?([._-]|$)|\.(\w*[jt]sx?|md|py)$/i;
const KEY_FILE =
  /(^|\/)(id_(rsa|dsa|ecdsa|ed25519)|\.(netrc|pgpass|git-credentials)|[^/]+\.(key|p12|pfx|jks|keystore|ppk))$/i;

/** Whether a file's name says that it is there to hold secrets. A template such as `.env.example` is not. */
export function kindOfSecretFile(path: string): 'env' | 'key' | undefined {
  return KEY_FILE.test(path) ? 'key' : isEnvFile(path) ? 'env' : undefined;
}

export function isEnvFile(path: string): boolean {
  // Most names fail the first test, which spares a command the compiling of the patterns.
  const mayBe = ['.env', '.dev.vars'].some((it) => path.toLowerCase().includes(it));
  return mayBe && ENV_FILE.test(path) && !TEMPLATE.test(path.replace(/.*\//s, ''));
}
