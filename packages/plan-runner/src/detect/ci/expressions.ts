import { data, Evaluator, Lexer, Parser } from '@actions/expressions';
import { valueAt } from '@ci/schema/internal';

/** What an expression may refer to, such as `matrix` and `env`. */
export type Contexts = Record<string, unknown>;

const TEMPLATE = /\$\{\{(.*?)\}\}/gs;
const QUOTED = /'(?:[^']|'')*'/g;
const CONTEXTS = [
  'github',
  'env',
  'vars',
  'job',
  'steps',
  'runner',
  'secrets',
  'strategy',
  'matrix',
  'needs',
  'inputs',
];

/** Fills in each `${{ … }}`. Returns undefined if one of them refers to anything that is not known. */
export function fillIn(text: string, contexts: Contexts): string | undefined {
  const parts = text.split(TEMPLATE).map((part, at) => {
    if (at % 2 === 0) return part;
    const paths = part.replace(QUOTED, '').match(/\b[a-z]+(?:\.[\w-]+)+|\b[a-z]+(?=\[)/gi) ?? [];
    // GitHub gives a key that one combination of a matrix lacks the empty value.
    const isKnown = paths.every((it) =>
      it.startsWith('matrix.')
        ? contexts.matrix
        : it.includes('.') && valueAt(contexts, it) !== undefined,
    );
    return isKnown ? evaluate(part, contexts)?.coerceString() : undefined;
  });
  const filled = parts.includes(undefined) ? undefined : parts.join('');
  return filled?.includes('${{') ? undefined : filled;
}

/** Whether a condition holds in a run where all is well. One that rests on an earlier job's output is taken to hold. */
export function holds(condition: string, contexts: Contexts): boolean {
  const source = condition
    .replace(TEMPLATE, '$1')
    .replace(/\b(?:success|always)\(\)/g, 'true')
    .replace(/\b(?:failure|cancelled)\(\)/g, 'false')
    .replace(/\b(?:needs\.[\w.-]+|github\.repository(?:_owner)?) *([=!])= *'[^']*'/g, (_, sign) =>
      String(sign === '='),
    );
  if (source.trim() === '') return true;
  const value = evaluate(source, contexts);
  return value !== undefined && !['', 'false', '0'].includes(value.coerceString());
}

function evaluate(source: string, contexts: Contexts): data.ExpressionData | undefined {
  try {
    const expression = new Parser(new Lexer(source).lex().tokens, CONTEXTS, []).parse();
    const all = { ...Object.fromEntries(CONTEXTS.map((it) => [it, {}])), ...contexts };
    return new Evaluator(
      expression,
      JSON.parse(JSON.stringify(all), data.reviver) as data.Dictionary,
    ).evaluate();
  } catch {
    return undefined;
  }
}
