import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import * as z from 'zod/mini';
import en from 'zod/v4/locales/en.js';
import type { PlanText } from '../parse/plan-text.js';
import type { Problems } from '../parse/problems.js';
import type { Edit, Mark } from './format.js';

/** An id as backlogs write it. It goes into a variable and onto a terminal, so it is one line of text. */
export const idSchema = z.union(
  [z.number(), z.string().check(z.regex(/^(?=.*\S)\P{Cc}{1,200}$/u))],
  'expected a number, or a line of text of up to 200 characters',
);

export const optionalText = z.nullish(z.string());

/** A JSON value that knows its position in the file. */
export class JsonValue {
  readonly #node: Node;
  readonly #text: PlanText;
  readonly #problems: Problems;
  /** The offset in the file of the text that was parsed. */
  readonly #start: number;
  readonly #path: string;

  private constructor(node: Node, text: PlanText, problems: Problems, start: number, path = '') {
    this.#node = node;
    this.#text = text;
    this.#problems = problems;
    this.#start = start;
    this.#path = path;
  }

  /**
   * Parses the whole text, or one line of it.
   * @throws IterateError with the line of a syntax error.
   */
  static parse(text: PlanText, problems: Problems, line?: number): JsonValue | undefined {
    const start = text.offsetOf(line ?? 0, 0);
    const source = line === undefined ? text.source : (text.lines[line] ?? '');
    const errors: ParseError[] = [];
    let node: Node | undefined;
    try {
      node = parseTree(source, errors, { allowTrailingComma: true });
    } catch {
      problems.add(line ?? 0, 'This JSON is nested too deeply', 'Correct the file.');
    }
    const [error] = errors;
    if (error) {
      const mistake = printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&');
      const message = `This is not valid JSON: ${mistake.toLowerCase()}`;
      problems.add(text.lineAt(start + error.offset), message, 'Correct the file.');
    }
    if (error || !node) problems.throwIfAny();
    return node && new JsonValue(node, text, problems, start);
  }

  get line(): number {
    return this.#text.lineAt(this.#start + this.#node.offset);
  }

  get keys(): string[] {
    const properties = this.#node.type === 'object' ? this.#node.children : [];
    return properties?.map(({ children }) => String(children?.[0]?.value)) ?? [];
  }

  /** The items of an array. Any other value has none. */
  get elements(): JsonValue[] {
    const { type, children = [] } = this.#node;
    return type === 'array' ? children.map((node, at) => this.#child(node, `[${at}]`)) : [];
  }

  get(key: string): JsonValue | undefined {
    const node = findNodeAtLocation(this.#node, [key]);
    return node && this.#child(node, `.${key}`);
  }

  /**
   * The value, if it fits the schema. Otherwise each mismatch becomes a problem, with its line and
   * path.
   */
  as<Value>(schema: z.ZodMiniType<Value>): Value | undefined {
    const result = schema.safeParse(getNodeValue(this.#node), { error: en().localeError });
    for (const { path, message } of result.error?.issues ?? []) {
      const keys = path.map((key) => (typeof key === 'number' ? key : String(key)));
      const { offset } = findNodeAtLocation(this.#node, keys) ?? this.#node;
      const steps = keys.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`));
      this.#problems.add(
        this.#text.lineAt(this.#start + offset),
        `${`${this.#path}${steps.join('')}`.replace(/^\./, '') || 'The value'}: ${message.replace(/^Invalid (input|option): /, '')}`,
        'Give it a value of the type that is expected.',
      );
    }
    return result.data;
  }

  /**
   * The edit that sets a property of this object. A new property is inserted first, with the
   * spacing of the current first one.
   */
  set(key: string, value: string | boolean): Edit {
    const content = JSON.stringify(value);
    const old = findNodeAtLocation(this.#node, [key]);
    if (old) return { offset: this.#start + old.offset, length: old.length, content };
    const offset = this.#start + this.#node.offset + 1;
    const [space = ''] = /^\s*/.exec(this.#text.source.slice(offset, offset + 200)) ?? [];
    return { offset, length: 0, content: `${space}"${key}":${space && ' '}${content},` };
  }

  /** Adds a warning at this value's line. */
  warn(message: string): void {
    this.#problems.warn(this.line, message);
  }

  #child(node: Node, step: string): JsonValue {
    return new JsonValue(node, this.#text, this.#problems, this.#start, this.#path + step);
  }
}

/**
 * Whether a text begins like JSON. Markdown may begin with a bracket too, but not with a brace and
 * a key.
 */
export function looksLikeJson({ source }: Pick<PlanText, 'source'>): boolean {
  return /^\s*(?:\/\/.*\s+)*(?:\[\s*)?\{\s*["}/]/.test(source.slice(0, 10_000));
}

/** The fields that are not empty, as Markdown for an agent. */
export function describeFields(fields: Record<string, unknown>): string {
  const show = (value: unknown): string =>
    typeof value === 'string' ? value.trim() : JSON.stringify(value);
  return Object.entries(fields)
    .flatMap(([name, value]) => {
      const body = Array.isArray(value)
        ? value.map((it) => `\n- ${show(it)}`).join('')
        : ` ${show(value ?? '')}`;
      return body.trim() === '' ? [] : `**${name}:**${body}`;
    })
    .join('\n\n');
}

/** What a format's statuses mean. */
export interface Statuses {
  open: string[];
  skipped: string[];
}

/** The mark for a status. An unknown status counts as open, so that it is never taken for done. */
export function markOfStatus(
  given: string | null | undefined,
  { open, skipped }: Statuses,
  item: JsonValue,
): Mark | undefined {
  const status = given?.trim().toLowerCase() ?? '';
  if (skipped.includes(status))
    return {
      reason: `its status is "${status}"`,
      isSetAside: !['done', 'complete', 'completed', 'passed', 'closed'].includes(status),
    };
  if (status !== '' && !open.includes(status))
    item.warn(
      `The status "${given}" is not known, so it counts as open. These are skipped: ${skipped.join(', ')}`,
    );
  return undefined;
}
