import { type Heading, isUnder, plainText } from './markdown.js';
import type { PlanText } from './plan-text.js';

const WORK_WORD =
  '(?:implementation|execution|build|building|development|delivery|migration|action|work|task)';
const STEPS = new RegExp(
  [
    String.raw`^(?:[\w/&-]+ ){0,2}?(?:steps|tasks|phases|milestones|roadmap|to-?dos?|backlog|remaining work|${WORK_WORD} (?:order|sequence))$`,
    `^(?:(?:proposed|planned|prioritized|numbered|detailed|suggested|recommended|phased|step-by-step) )*(?:changes|implementation|plan|order|${WORK_WORD} (?:plan|list|items|breakdown|outline))$`,
    `^(?:order|sequence) of (?:${WORK_WORD}|operations)$`,
    '^(?:(?:pasos|passos|etapas|fases|étapes|orden|ordem|fasi|passi|langkah|tahapan)(?: (?:d[ei’] ?)?(?:implementa|desarrollo|desenvolvimento|ejecuci|execu).*)?|schritte|tareas|tarefas|шаги|этапы|задачи|(?:实施|实现|执行|开发)?(?:步骤|顺序)|(?:実装)?(?:手順|ステップ)|구현 순서|마일스톤|里程碑|マイルストーン|roadmap (?:\\S+ )?milestones?)$',
  ].join('|'),
  'iu',
);
const ABOUT_WORK =
  /^\P{L}*(?:(?:acceptance|success|exit) criteria|definition of done|open questions|non-goals|(?:status )?legend)\P{L}*$/iu;
const OTHER_STEPS =
  /verif|test|valid|repro|manual|user|rollback|install|usage|how to|questions|between|complete|done|future|later/i;

/** Whether a heading says that what follows is the work, as "7. Implementation order (3 days)" does. */
export function namesSteps(heading: Heading | undefined): boolean {
  const words = plainText(heading?.source ?? '')
    .replace(/^\P{L}*\p{sc=Han}{1,3}、|^\P{L}+|[(（].*|\P{L}+$/gu, '')
    .trim();
  // A file's title may be "Plan" even if its sections are not steps.
  const isTitle = heading?.level === 1 && /plan/i.test(words);
  return STEPS.test(words) && !namesOtherSteps(heading) && !isTitle;
}

export function isToDoList({ lines }: PlanText): boolean {
  return /\bto[ -]?dos?\b|\btasks\b|\bbacklog\b/i.test(lines[0] ?? '');
}

/** Whether what is listed under a heading judges the work or asks about it, and is not the work. */
export function isAboutWork(heading: Heading | undefined): boolean {
  return isUnder(heading, ABOUT_WORK);
}

/** Whether a heading is about steps other than the work, such as those that reproduce a bug. */
export function namesOtherSteps(heading: Heading | undefined): boolean {
  return OTHER_STEPS.test(heading?.source ?? '');
}
