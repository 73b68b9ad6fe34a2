import { IterateError, plural } from '@ci/schema';
import { looksLikeJson } from './formats/json.js';
import { matchPhases } from './match-phases.js';
import { titleKey } from './parse/ids.js';
import { type Phase, type Plan, parsePlan } from './parse/parse-plan.js';
import { tickPlan } from './tick.js';

/** The document that a plan is drafted from. */
export interface Original {
  file: string;
  text: string;
  /** The document read as a plan. It is absent if the document cannot be run as it is. */
  plan?: Plan;
}

/** Reads a document for a model to draft a plan from. A JSON backlog becomes Markdown. */
export function toOriginal(source: string, file: string): Original {
  const plan = parseIfPossible(source, file);
  return { file, plan, text: plan && looksLikeJson({ source }) ? inMarkdown(plan) : source };
}

/**
 * Parses a draft, which must have phase headings. A list of boxes would parse too, but has no
 * dependencies or checks.
 */
export function parseDraft(markdown: string, file: string): Plan {
  const plan = parsePlan(markdown, file);
  if (plan.phases.every(({ text }) => !/^\s*(?:[-*+]|\d+[.)]) /.test(text))) return plan;
  throw new IterateError('INVALID_PLAN', `${file} has no phases`, {
    hint: 'Begin each with a heading such as "## Phase 1: Set up".',
  });
}

/** Puts back what a model has left out: the author's marks on finished work, and any line of the text. Pure. */
export function keepOriginal(
  draft: string,
  file: string,
  original: Original,
): { markdown: string; warnings: string[] } {
  const { phases, checks } = parseDraft(draft, file);
  const sources = findSources(phases, original.plan?.phases ?? []);
  const forged = phases.find((it) => it.mark && sources.get(it)?.some(({ mark }) => !mark));
  if (forged)
    throw new IterateError(
      'INVALID_PLAN',
      `${file}:${forged.line}: ${forged.label} is marked, and is open in ${original.file}`,
      { hint: 'Take the mark away.' },
    );
  const unmarked = phases.filter((it) => !it.mark && sources.get(it)?.every(({ mark }) => mark));
  const done = unmarked.filter((it) => !sources.get(it)?.some(({ mark }) => mark?.isSetAside));
  const markdown = tickPlan(draft, file, done);
  const marksIn = (text: string): number => text.match(/^.*(?:✅|\[x\])/gimu)?.length ?? 0;
  const warnings = [
    ...unmarked
      .filter((it) => !done.includes(it))
      .map(({ label }) => `${label} will run, though ${original.file} sets it aside.`),
    ...[...sources].flatMap(([phase, from]) =>
      from
        .flatMap((it) => it.checks)
        .filter((it) => ![...phase.checks, ...checks].includes(it))
        .map((it) => `${phase.label} has lost its check \`${it}\`.`),
    ),
  ];
  if (!original.plan && marksIn(markdown) < marksIn(original.text))
    warnings.push(
      `${original.file} has more marks of finished work than the draft. See that nothing is done twice.`,
    );

  const words = ` ${titleKey(markdown)} `;
  const lost = original.text.split(/\r\n?|\n/).filter((line) => {
    // The draft may have replaced a bullet, a box or a number with a heading.
    const own = titleKey(
      line.replace(/^[\s#>*+-]*(?:\[.\] )?(?:(?:\p{L}+ )?[\w.-]*\d[.:)] )?/u, ''),
    );
    return own !== '' && !own.startsWith('depends on ') && !words.includes(` ${own} `);
  });
  if (lost.length === 0) return { markdown, warnings };
  const quote = lost.map((line) => `    ${line}`).join('\n');
  return {
    markdown: `${markdown}\n# More from ${original.file}\n\nThe phases above do not repeat these lines of it.\n\n${quote}\n`,
    warnings: [
      ...warnings,
      `The draft left out or reworded ${plural(lost.length, 'line')} of ${original.file}. They are kept at its end: see that a phase covers each.`,
    ],
  };
}

/**
 * For each phase of a draft, the original items that it was made from, matched by title or else by
 * text.
 */
function findSources(drafted: Phase[], items: Phase[]): Map<Phase, Phase[]> {
  const matches = matchPhases(items, drafted);
  const texts = drafted.map(({ text }) => ` ${titleKey(text)} `);
  const sources = new Map<Phase, Phase[]>();
  for (const item of items) {
    const phase =
      matches.get(item) ??
      drafted.find((_, at) => texts[at]?.includes(` ${titleKey(item.title)} `));
    if (phase) sources.set(phase, [...(sources.get(phase) ?? []), item]);
  }
  return sources;
}

function parseIfPossible(text: string, file: string): Plan | undefined {
  try {
    return parsePlan(text, file, { independent: true });
  } catch (error) {
    if (error instanceof IterateError) return undefined;
    throw error;
  }
}

/** Renders a JSON backlog as Markdown, in the form in which each item's agent would see it. */
function inMarkdown({ context, phases }: Plan): string {
  const texts = phases.map(({ text, mark, dependsOn }) => {
    const [heading, ...rest] = text.split('\n');
    const after = dependsOn.length > 0 ? [`Depends on: ${dependsOn.join(', ')}`] : [];
    return [`${heading}${mark ? ' ✅' : ''}`, ...after, ...rest].join('\n');
  });
  return [context, ...texts].filter(Boolean).join('\n\n');
}
