import type { Language } from './languages.js';
import type { SyntaxNode } from './parse.js';

/** A small fault that can be put into a file: the text from `start` to `end` becomes `replacement`. */
export interface Fault {
  line: number;
  start: number;
  end: number;
  replacement: string;
  /** The fault, as text for people. */
  change: string;
  /** The expression around a single token, which tells it from others on its line. */
  around?: string;
  /** Whether only the text of a literal changes. Much of that is wording, which no test should assert. */
  isWording?: boolean;
}

const OPERATORS = pairs(
  '== !=',
  '=== !==',
  '< >=',
  '> <=',
  '&& ||',
  'and or',
  '+ -',
  '* /',
  '+= -=',
  'is is_not',
  'in not_in',
);
const BOOLEANS = pairs('true false', 'True False');

const BRANCH = /^(if_(statement|expression)|elif_clause|ternary_expression)$/;
const OPERATION =
  /^(binary_(expression|operator)|(boolean|comparison)_operator|(augmented|compound)_assignment\w*)$/;
const CALL = /^(call|call_expression|method_invocation|await(_expression)?)$/;
const JUMP = /^(throw|raise|break|continue|fallthrough)_statement$/;
const ASSIGNMENT = /^(augmented_|compound_)?assignment(_expr(ession)?|_statement)?$/;
const FUNCTION =
  /^(func_literal|function_(declaration|item)|method_declaration|(lambda|closure)_expression)$/;
const INTEGER = /^(number|integer|int_literal|(decimal_)?integer_literal)$/;
const STRING = /^(string|template_string|(interpreted_|raw_)?string_literal)$/;

/** Nodes of these types do nothing when the program runs, or nothing that a test should assert. */
const INERT =
  /comment|import_|^use_declaration|^type(_annotation|_alias_declaration|_arguments|_parameters)?$|^(interface|ambient)_declaration$|decorator|annotation$|attribute_item$|^assert_statement$|^ERROR$/;

/** Calls that only tell a person something. */
const MESSAGE =
  /^((self\.|this\.)?_?(console|s?log|logger|logging|LOG|LOGGER|warnings|System\.(out|err))\.|(debug|deprecate|print|panic|require|fmt\.(Errorf|F?[pP]rint\w*)|errors\.New)\()/;

/** Values that are as good as nothing already, and a comment where a value could be. */
const EMPTY = /^((undefined|null|None|nil|false|0|"")(, |$))+$|^\/[/*]/;

const MAX_SHOWN_LENGTH = 60;

/** The faults that can be put into these lines, in the order of the file. Pure. */
export function findFaults(root: SyntaxNode, language: Language, lines: Set<number>): Fault[] {
  const faults: Fault[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (INERT.test(node.type) || isMessage(node) || !overlaps(node, lines)) continue;
    faults.push(...faultsOf(node, language).filter(({ line }) => lines.has(line)));
    if (!JUMP.test(node.type) && !STRING.test(node.type))
      for (const child of childrenOf(node).reverse()) pending.push(child);
  }
  return faults;
}

function faultsOf(node: SyntaxNode, { negate, noStatement, nothing }: Language): Fault[] {
  const { type } = node;
  if (BRANCH.test(type)) {
    const condition = node.childForFieldName('condition');
    return !condition || condition.type.startsWith('let_') || isComparison(condition)
      ? []
      : [replace(condition, negate(condition.text), `${show(condition.text)} is negated`)];
  }
  if (OPERATION.test(type)) {
    const parts = childrenOf(node);
    const joinsText = parts.some((it) => STRING.test(it.type));
    return parts.flatMap((it) => {
      const other = it.isNamed ? undefined : OPERATORS.get(it.type);
      // Only Python has `not in`, and no language subtracts from a string.
      const fits =
        it.type === 'in' ? type === 'comparison_operator' : !(joinsText && /[+*]/.test(it.type));
      return other && fits ? replace(it, other) : [];
    });
  }
  if (isDeletable(node)) return [replace(node, noStatement, `${show(node.text)} is deleted`)];
  const value = /^return_(statement|expression)$/.test(type) ? node.firstNamedChild : null;
  const empty = value && !EMPTY.test(value.text) && nothing(returnTypesAround(node));
  if (value && empty)
    return [replace(value, empty, `${show(`return ${value.text}`)} returns nothing`)];
  return literalFaultsOf(node);
}

/** Flipping a comparison is the same as negating it, and one such mutant is enough. */
function isComparison(node: SyntaxNode): boolean {
  const inner = node.type === 'parenthesized_expression' ? node.firstNamedChild : node;
  return (
    inner !== null &&
    childrenOf(inner).some(({ type }) => /^([=!]==?|[<>]=?|(is|not) \w+|is)$/.test(type))
  );
}

/** Whether the code still compiles without that statement, as a rule. */
function isDeletable(node: SyntaxNode): boolean {
  if (JUMP.test(node.type) || node.type === 'assignment_statement') return true;
  const inner = node.type === 'expression_statement' ? node.firstNamedChild : null;
  if (!inner) return false;
  // Python declares a variable by assigning to it, and a JavaScript module its exports.
  const isDeclaration =
    (inner.type === 'assignment' && inner.firstNamedChild?.type === 'identifier') ||
    node.parent?.type === 'program';
  return CALL.test(inner.type) ? !isMessage(inner) : ASSIGNMENT.test(inner.type) && !isDeclaration;
}

function returnTypesAround(node: SyntaxNode): string[] {
  let around = node.parent;
  while (around && !FUNCTION.test(around.type)) around = around.parent;
  const result = ['result', 'return_type', 'type']
    .map((it) => around?.childForFieldName(it))
    .find(Boolean);
  if (result?.type !== 'parameter_list') return result ? [result.text] : [];
  return childrenOf(result).flatMap((it) => it.childForFieldName('type')?.text ?? []);
}

function literalFaultsOf(node: SyntaxNode): Fault[] {
  const { type } = node;
  if (type === 'true' || type === 'false') return [replace(node, BOOLEANS.get(node.text) ?? '')];
  if (INTEGER.test(type) && /^(0|[1-9]\d{0,8})$/.test(node.text))
    return [replace(node, String(Number(node.text) + 1))];
  if (type === 'regex_pattern')
    return [{ ...replace(node, '[]', `${show(node.text)} matches nothing`), isWording: true }];
  // A string that stands alone is documentation, or a directive.
  if (!STRING.test(type) || node.parent?.type === 'expression_statement') return [];
  return [{ ...replace(node, node.text.replace(/"{3}|'{3}|["'`]/, '$&X')), isWording: true }];
}

function replace(node: SyntaxNode, replacement: string, change?: string): Fault {
  const { startIndex: start, endIndex: end, startPosition, parent } = node;
  const fault = { line: startPosition.row + 1, start, end, replacement };
  if (change) return { ...fault, change };
  const isShort = parent && parent.text !== node.text && parent.text.length <= MAX_SHOWN_LENGTH;
  const around = isShort ? parent.text : undefined;
  // In `f(0, 0)`, only the result says which of the two is changed.
  if (parent && around && around.split(node.text).length > 2) {
    const at = start - parent.startIndex;
    const result = around.slice(0, at) + replacement + around.slice(at + node.text.length);
    return { ...fault, change: `${show(around)} becomes ${show(result)}` };
  }
  const described = `${show(node.text)} becomes ${show(replacement)}`;
  return { ...fault, change: described, around: around && show(around) };
}

function isMessage(node: SyntaxNode): boolean {
  return CALL.test(node.type) && MESSAGE.test(node.text);
}

function overlaps({ startPosition, endPosition }: SyntaxNode, lines: Set<number>): boolean {
  for (let row = startPosition.row; row <= endPosition.row; row++)
    if (lines.has(row + 1)) return true;
  return false;
}

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  return node.children.filter((it) => it !== null);
}

function show(code: string): string {
  const line = code.replace(/\s+/g, ' ');
  // It is cut between words, since half of a secret would not be redacted.
  const shown =
    line.length > MAX_SHOWN_LENGTH
      ? `${line.slice(0, MAX_SHOWN_LENGTH).replace(/[^\s(,]*$/, '')}…`
      : line;
  return `\`${shown}\``;
}

/** Maps each word of a pair to the other. An underscore stands for a space. */
function pairs(...list: string[]): Map<string, string> {
  return new Map(
    list.flatMap((pair) => {
      const [a = '', b = ''] = pair.split(' ').map((it) => it.replace('_', ' '));
      return [
        [a, b],
        [b, a],
      ];
    }),
  );
}
