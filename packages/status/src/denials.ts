import type { Denial } from '@ci/schema';

const MOST_SUGGESTED = 5;

/** A rule for every command. It is the user's to choose, and is never suggested. */
const BLANKET = /^Bash(\([:* ]*\))?$/;

/** At most that many denials. Those that need a rule which no earlier one needs are kept first. */
export function sampleDenials(denials: Denial[], most: number): Denial[] {
  if (denials.length <= most) return denials;
  const firsts = new Map(denials.toReversed().map((it) => [it.rules.join(), it]));
  const isFirst = (denial: Denial): boolean => firsts.get(denial.rules.join()) === denial;
  return [...denials.filter(isFirst), ...denials.filter((it) => !isFirst(it))].slice(0, most);
}

export function narrowRules({ rules }: Denial): string[] {
  return rules.filter((rule) => !BLANKET.test(rule));
}

/** The few rules, beyond those allowed already, that would have let the most calls through. */
export function suggestRules(denials: Denial[], allowed: string[] = []): string[] {
  const needed = denials.flatMap(narrowRules).filter((rule) => !allowed.includes(rule));
  const uses = (rule: string): number => needed.filter((it) => it === rule).length;
  return [...new Set(needed)].sort((a, b) => uses(b) - uses(a)).slice(0, MOST_SUGGESTED);
}
