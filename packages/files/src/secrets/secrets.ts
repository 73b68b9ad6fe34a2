import { findAssignments } from './assignments.js';
import { findDecoded, formsOf } from './encodings.js';
import { findEnvFiles, readEnvFile, selectEnvFiles } from './env-files.js';
import { Fingerprints } from './fingerprints.js';
import { type Match, replaceRanges } from './match.js';
import { findShapes } from './shapes.js';
import { secretsOf } from './variables.js';

/** Takes secrets out of text. */
export type Redact = (text: string) => string;

export const MASK = '[redacted]';

/**
 * Masks the values of secret-sounding variables in `env`, also when they are URL-encoded, JSON-escaped or in base64.
 * It also masks well-known kinds of token, and secrets that text assigns to a name.
 */
export function createRedactor(env: NodeJS.ProcessEnv): Redact {
  return new Secrets(env).redact;
}

/** The secrets that a process knows of. Logs, the journal, reports and the gate before landing all go by this. */
export class Secrets {
  /** The env files that values were learned from. */
  readonly files = new Set<string>();
  readonly #env: NodeJS.ProcessEnv;
  /** What each form of each known value is. */
  readonly #forms = new Map<string, Pick<Match, 'what' | 'plain'>>();
  readonly #fingerprints: Fingerprints | undefined;

  /** With `memory`, each value that is met is remembered in that file, and is known to every later process. */
  constructor(env: NodeJS.ProcessEnv, memory?: string) {
    this.#env = env;
    this.#fingerprints = memory === undefined ? undefined : new Fingerprints(memory);
    this.learn(Object.entries(env));
  }

  learn(variables: [name: string, value: string | undefined][]): this {
    for (const [name, value] of variables)
      for (const plain of secretsOf(name, value)) this.learnValue(plain, `the value of ${name}`);
    return this;
  }

  learnValue(plain: string, what: string): void {
    for (const form of formsOf(plain)) this.#add(form, what, plain);
  }

  /** Learns the values in the env files that git does not track, in the repository at `root`. */
  learnEnvFiles(root: string): this {
    for (const path of findEnvFiles(root, this.#env)) {
      this.files.add(path);
      this.learn(readEnvFile(path));
    }
    return this;
  }

  /** Learns the values in the env files at the top of a folder, which takes no git process. */
  learnTopEnvFiles(root: string, isWanted: (path: string) => boolean = () => true): this {
    return this.learn(selectEnvFiles(root).filter(isWanted).flatMap(readEnvFile));
  }

  /** Finds the known values in a text, in any encoding, and remembers them. */
  findValues(text: string): Match[] {
    const isIdle = this.#forms.size === 0 && this.#fingerprints?.isEmpty !== false;
    return isIdle ? [] : findDecoded(text, (it) => this.#findForms(it));
  }

  /** Finds every secret in a text. The matches may overlap. */
  find(text: string): Match[] {
    return this.findValues(text).concat(findShapes(text), findAssignments(text));
  }

  readonly redact: Redact = (text) => replaceRanges(text, this.find(text), MASK);

  #add(form: string, what: string, plain?: string): void {
    if (this.#forms.has(form)) return;
    this.#forms.set(form, { what, plain });
    this.#fingerprints?.forget(form);
  }

  #findForms(text: string): Match[] {
    for (const form of this.#fingerprints?.findIn(text) ?? [])
      this.#add(form, 'a secret that an earlier start met');
    const found: Match[] = [];
    for (const [form, about] of this.#forms)
      for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + form.length)) {
        found.push({ start: at, end: at + form.length, kind: 'value', ...about });
        this.#fingerprints?.remember(form);
      }
    return found;
  }
}
