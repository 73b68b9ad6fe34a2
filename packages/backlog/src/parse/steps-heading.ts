import { type Heading, plainText } from './markdown.js';

const WORK_WORD =
  '(?:implementation|execution|build|development|delivery|migration|action|work|task)';
const STEPS = new RegExp(
  [
    String.raw`^(?:[\w/&-]+ ){0,2}?(?:steps|tasks|phases|milestones|roadmap|to-?dos?|backlog|remaining work|${WORK_WORD} (?:order|sequence))$`,
    `^(?:(?:proposed|planned|prioritized|numbered|detailed|suggested|recommended|phased|step-by-step) )*(?:changes|implementation|plan|order|${WORK_WORD} (?:plan|list|items|breakdown))$`,
    `^(?:order|sequence) of (?:${WORK_WORD}|operations)$`,
    '^(?:(?:pasos|passos|etapas|fases|étapes|orden|ordem|fasi|passi|langkah|tahapan)(?: (?:d[ei’] ?)?(?:implementa|desarrollo|desenvolvimento|ejecuci|execu).*)?|schritte|tareas|tarefas|шаги|этапы|задачи|(?:实施|实现|执行)?步骤|(?:実装)?(?:手順|ステップ)|구현 순서)$',
  ].join('|'),
  'iu',
);
const OTHER_STEPS =
  /verif|test|valid|repro|manual|user|rollback|install|usage|how to|questions|between|complete|done|future|later/i;

/** Whether a heading says that what follows is the work, as "7. Implementation order (3 days)" does. */
export function namesSteps(heading: Heading | undefined): boolean {
  const words = plainText(heading?.source ?? '')
    .replace(/^\P{L}+|[(（].*|\P{L}+$/gu, '')
    .trim();
  // A file's title may be "Plan" even if its sections are not steps.
  const isTitle = heading?.level === 1 && /plan/i.test(words);
  return STEPS.test(words) && !namesOtherSteps(heading) && !isTitle;
}

/** Whether a heading is about steps other than the work, such as those that reproduce a bug. */
export function namesOtherSteps(heading: Heading | undefined): boolean {
  return OTHER_STEPS.test(heading?.source ?? '');
}
