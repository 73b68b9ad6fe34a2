import { formatDuration, formatUsd, listSome, plural } from '@ci/schema';
import { RUN_KINDS } from '@ci/schema/internal';
import type { ComponentChildren, VNode } from 'preact';
import type { Diff, Overview } from '../../src/model.js';
import { Concerns, showInChange, Totals } from '../diff/net-change.js';
import { formatDate, reasonOf, sentence, spansDays } from '../format.js';
import { Command } from '../frame.js';
import { Headline, Reason, statusOf } from '../status.js';
import { Evidence } from './evidence.js';
import type { Scale } from './scale.js';

export function Summary({
  overview,
  scale,
  change,
  children,
}: {
  overview: Overview;
  scale: Scale;
  change?: Diff;
  children: ComponentChildren;
}): VNode {
  const { name, kind, subject, pipelineId, hint, next, branch, stepCount } = overview;
  const { concerns, warnings, altered, notes } = overview;
  return (
    <div class="card padded">
      <Headline
        status={statusOf(overview)}
        name={name}
        reason={<Reason text={reasonOf(overview)} />}
      />
      {subject && (
        <p class="subject muted">
          {sentence(kind)}: {RUN_KINDS[kind].hasManySteps ? <code>{subject}</code> : subject}
          {pipelineId && (
            <>
              , run <code>{pipelineId}</code>
            </>
          )}
          {branch && (
            <>
              {' '}
              on <code>{branch}</code>
              {overview.pullRequest && `, as pull request #${overview.pullRequest.number}`}
            </>
          )}
        </p>
      )}
      {stepCount > 0 && <Figures overview={overview} scale={scale} />}
      {overview.agents.length > 0 && (
        <ul class="agents" aria-label="Agents">
          {overview.agents.map((it) => (
            <li key={it.name}>
              <code>{it.name}</code> <span class="muted">{it.record}</span>
            </li>
          ))}
        </ul>
      )}
      <Evidence overview={overview} />
      <Concerns concerns={concerns} />
      {warnings.map((it) => (
        <p key={it} class="banner warn">
          {it}
        </p>
      ))}
      {altered.length > 0 && (
        <p class="banner warn">
          {listSome(altered, 10)} was altered while an agent was running. Put that back, or add{' '}
          <code>--accept-changes</code> to the command.
        </p>
      )}
      {notes.map((it, index) => (
        <p key={index} class="banner live prose">
          <strong>Your note waits for an agent:</strong> {it}
        </p>
      ))}
      {change && change.files.length > 0 && (
        <button type="button" class="to-change" onClick={() => showInChange()}>
          <Totals change={change} /> <span class="muted">Review ↓</span>
        </button>
      )}
      {next && (
        <div class="next">
          <h2>What to do next</h2>
          {hint && <p>{hint}</p>}
          <Command text={next} />
        </div>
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
    isLive,
    isTipUnproven,
  } = overview;
  const proofs = [
    proof.checks.length > 0 && plural(proof.checks.length, 'check'),
    proof.reviews > 0 && plural(proof.reviews, 'review'),
  ].filter(Boolean);
  const unproven =
    standing !== 'completed'
      ? 'It has not completed'
      : isTipUnproven
        ? 'The branch has moved since'
        : stepsDone === 0
          ? 'All of it was skipped'
          : "Some of it rests on the agent's word";
  const starts = scale.restarts.length + 1;
  const figures = [
    [
      'Verified',
      isVerified ? 'Yes' : isLive ? 'Not yet' : 'No',
      isVerified ? `${proofs.join(' and ') || 'Its commands'} passed` : unproven,
    ],
    [
      'Time',
      formatDuration(scale.durationMs),
      `From ${formatDate(scale.from)}${spansDays(scale.from, scale.to) ? ` to ${formatDate(scale.to)}` : ''}${starts > 1 ? `, in ${starts} starts` : ''}`,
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
    !RUN_KINDS[kind].hasManySteps
      ? ['Iterations', attempts.toLocaleString('en'), 'Each a fresh agent']
      : [
          RUN_KINDS[kind].steps,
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
