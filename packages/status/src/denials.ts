import type { Denial } from '@ci/schema';

const MAX_SUGGESTED = 5;

/** Matches a rule that allows every command. Only the user may choose one, so it is never suggested. */
const ALLOWS_ANY_COMMAND = /^Bash(\([:* ]*\))?$/;

/** Keeps at most `most` denials, preferring those that need different rules. */
export function sampleDenials(denials: Denial[], most: number): Denial[] {
  if (denials.length <= most) return denials;
  const firsts = new Map(denials.toReversed().map((it) => [it.rules.join(), it]));
  const isFirst = (denial: Denial): boolean => firsts.get(denial.rules.join()) === denial;
  return [...denials.filter(isFirst), ...denials.filter((it) => !isFirst(it))].slice(0, most);
}

/** The rules that would have allowed a denied call, except any that allows every command. */
export function narrowRules({ rules }: Denial): string[] {
  return rules.filter((rule) => !ALLOWS_ANY_COMMAND.test(rule));
}

/** The few rules, beyond those allowed already, that would have let the most calls through. */
export function suggestRules(denials: Denial[], allowed: string[] = []): string[] {
  const needed = denials.flatMap(narrowRules).filter((rule) => !allowed.includes(rule));
  const uses = (rule: string): number => needed.filter((it) => it === rule).length;
  return [...new Set(needed)].sort((a, b) => uses(b) - uses(a)).slice(0, MAX_SUGGESTED);
}
