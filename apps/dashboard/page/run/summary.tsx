import { formatDuration, formatUsd, plural } from '@ci/schema/internal';
import type { ComponentChildren, VNode } from 'preact';
import type { Overview } from '../../src/model.js';
import { formatDate, sentence } from '../format.js';
import { Command } from '../frame.js';
import { Headline, Reason, statusOf } from '../status.js';
import { LineCounts } from './diff-view.js';
import type { Scale } from './scale.js';

export function Summary({
  overview,
  scale,
  children,
}: {
  overview: Overview;
  scale: Scale;
  children: ComponentChildren;
}): VNode {
  const {
    name,
    kind,
    reason,
    subject,
    pipelineId,
    hint,
    next,
    concerns,
    branch,
    changes,
    stepCount,
  } = overview;
  return (
    <div class="card padded">
      <Headline status={statusOf(overview)} name={name} reason={<Reason text={reason} />} />
      {subject && (
        <p class="subject muted">
          {sentence(kind)}: {kind === 'goal' ? subject : <code>{subject}</code>}
          {pipelineId && (
            <>
              , run <code>{pipelineId}</code>
            </>
          )}
          {branch && (
            <>
              {' '}
              on <code>{branch}</code>
            </>
          )}
        </p>
      )}
      {stepCount > 0 && <Figures overview={overview} scale={scale} />}
      {concerns.map((it) => (
        <p key={it} class="banner warn">
          {it}
        </p>
      ))}
      {next && (
        <div class="next">
          <h2>What to do next</h2>
          {hint && <p>{hint}</p>}
          <Command text={next} />
        </div>
      )}
      {changes && changes.count > 0 && (
        <details class="changes">
          <summary>{plural(changes.count, 'file')} changed</summary>
          <ul>
            {changes.files.map((it) => (
              <li key={it.path}>
                <code>{it.path}</code> {it.added + it.removed > 0 && <LineCounts {...it} />}
              </li>
            ))}
            {changes.count > changes.files.length && (
              <li class="muted">and {changes.count - changes.files.length} more</li>
            )}
          </ul>
        </details>
      )}
      {children}
    </div>
  );
}

function Figures({ overview, scale }: { overview: Overview; scale: Scale }): VNode {
  const {
    kind,
    standing,
    isVerified,
    proof,
    costUsd,
    isLowerBound,
    unpricedCalls,
    attempts,
    stepsDone,
    stepsSkipped,
    stepCount,
    can,
  } = overview;
  const proofs = [
    proof.checks > 0 && plural(proof.checks, 'check'),
    proof.reviews > 0 && plural(proof.reviews, 'review'),
  ].filter(Boolean);
  const unproven =
    standing !== 'completed'
      ? 'It has not completed'
      : stepsDone === 0
        ? 'All of it was skipped'
        : "Some of it rests on the agent's word";
  const starts = scale.restarts.length + 1;
  const figures = [
    [
      'Verified',
      isVerified ? 'Yes' : can.stop ? 'Not yet' : 'No',
      isVerified ? `${proofs.join(' and ') || 'Its commands'} passed` : unproven,
    ],
    [
      'Time',
      formatDuration(scale.durationMs),
      `From ${formatDate(scale.from)}${starts > 1 ? `, in ${starts} starts` : ''}`,
    ],
    [
      'Cost',
      formatUsd(costUsd),
      unpricedCalls > 0
        ? `Plus ${plural(unpricedCalls, 'call')} of unknown cost`
        : isLowerBound
          ? 'At least: a killed call gave no total'
          : "The client's estimate",
    ],
    kind === 'goal'
      ? ['Iterations', attempts.toLocaleString('en'), 'Each a fresh agent']
      : [
          kind === 'plan' ? 'Phases' : 'Steps',
          `${stepsDone} of ${stepCount}`,
          `After ${plural(attempts, 'attempt')}${stepsSkipped > 0 ? `; ${stepsSkipped} skipped` : ''}`,
        ],
  ];
  return (
    <dl class="figures">
      {figures.map(([label, value, more]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            <strong>{value}</strong>
            <span class="muted">{more}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}
