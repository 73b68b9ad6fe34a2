/** What making mutants needs to know of a language, beyond what the grammars have in common. */
export interface Language {
  file: RegExp;
  /** The name of its Tree-sitter grammar. */
  grammar: string;
  negate: (condition: string) => string;
  /** What stands where a statement was deleted. */
  noStatement: string;
  /** The empty values of a function's return types, as written. Undefined if that cannot be said. */
  nothing: (types: string[]) => string | undefined;
}

const withBang = (condition: string): string => `!(${condition})`;
const inBrackets = (condition: string): string => `(!(${condition}))`;

// TypeScript gives `undefined!` the type `never`, so it compiles wherever it stands.
const TYPESCRIPT = { negate: inBrackets, noStatement: ';', nothing: () => 'undefined!' };

export const LANGUAGES: Language[] = [
  {
    file: /\.[cm]?jsx?$/,
    grammar: 'javascript',
    negate: inBrackets,
    noStatement: ';',
    nothing: () => 'undefined',
  },
  { file: /(?<!\.d)\.[cm]?ts$/, grammar: 'typescript', ...TYPESCRIPT },
  { file: /\.tsx$/, grammar: 'tsx', ...TYPESCRIPT },
  {
    file: /\.py$/,
    grammar: 'python',
    negate: (it) => `not (${it})`,
    noStatement: 'pass',
    nothing: () => 'None',
  },
  {
    file: /\.go$/,
    grammar: 'go',
    negate: withBang,
    noStatement: '',
    nothing: (types) => types.map((it) => `*new(${it})`).join(', '),
  },
  {
    file: /\.rs$/,
    grammar: 'rust',
    negate: withBang,
    noStatement: '',
    nothing: ([type = '']) =>
      /^(bool|[iuf]\d+|[iu]size|String|&str|(Option|Vec)<.*)$/.test(type)
        ? 'Default::default()'
        : undefined,
  },
  {
    file: /\.java$/,
    grammar: 'java',
    negate: inBrackets,
    noStatement: ';',
    nothing: ([type]) =>
      type && (type === 'boolean' ? 'false' : /^[a-z]+$/.test(type) ? '0' : 'null'),
  },
];
