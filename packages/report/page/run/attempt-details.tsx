import { formatDuration, shellJoin, type TokenUsage } from '@ci/schema';
import type { ComponentChildren, VNode } from 'preact';
import type { Attempt } from '../../src/model.js';
import { AttemptDiff } from '../diff/attempt-diff.js';
import { sentence } from '../format.js';
import type { Loaders } from '../loaders.js';
import { Badge } from '../status.js';

export function AttemptDetails({
  attempt,
  index: entry,
  loaders,
}: {
  attempt: Attempt;
  index: number;
  loaders: Loaders;
}): VNode {
  const { summary, remarks, denials, checks, reviews, fileCount, number, agentUntil, result } =
    attempt;
  return (
    <div class="inside">
      {attempt.agent && (
        <Part title="Agent">
          <p>
            <code>{attempt.agent}</code>
          </p>
        </Part>
      )}
      {attempt.output && (
        <Part title="It printed">
          <div class="panel">
            <pre tabIndex={0}>{attempt.output}</pre>
          </div>
        </Part>
      )}
      {summary && !attempt.output && (
        <Part title={attempt.isCommand ? 'The command says' : 'The agent says'}>
          <p class="prose">{summary}</p>
        </Part>
      )}
      {remarks.length > 0 && (
        <Part title="The runner says">
          {remarks.map((it, index) => (
            <p key={index}>{sentence(it)}</p>
          ))}
        </Part>
      )}
      {denials.length > 0 && (
        <Part title="Denied tools">
          {denials.map(({ call, rules }, index) => (
            <p key={index}>
              <code>{call}</code>
              {rules.length > 0 && (
                <span class="muted block">
                  To allow it: <code>{shellJoin(rules.flatMap((it) => ['--allow', it]))}</code>
                </span>
              )}
            </p>
          ))}
        </Part>
      )}
      {checks.length > 0 && (
        <Part title="Checks">
          {checks.map(({ command, passed, isAdvisory, ended, output, durationMs }, index) => (
            <details key={index} class="panel" open={!passed}>
              <summary>
                <Badge status={passed ? 'passed' : isAdvisory ? 'advisory' : 'failed'} />
                <code>{command}</code>
                <span class="muted">
                  {ended} · {formatDuration(durationMs)}
                </span>
              </summary>
              <pre tabIndex={0}>{output || 'It printed nothing.'}</pre>
            </details>
          ))}
        </Part>
      )}
      {reviews.map(({ verdict, summary: said, issues, agent }, index) => (
        <Part key={index} title="Review">
          <p class="prose">
            <Badge status={verdict === 'pass' ? 'passed' : 'failed'} /> {said}
            {agent && (
              <span class="muted block">
                By <code>{agent}</code>
              </span>
            )}
          </p>
          {issues.length > 0 && (
            <ul>
              {issues.map((it, at) => (
                <li key={at} class="prose">
                  {it}
                </li>
              ))}
            </ul>
          )}
        </Part>
      ))}
      {attempt.usage && attempt.usage.length > 0 && (
        <Part title="Tokens">
          {attempt.usage.map((it, index) => (
            <p key={index}>
              <code>{it.model}</code> <span class="muted">{describeTokens(it)}</span>
            </p>
          ))}
        </Part>
      )}
      {number !== undefined && (
        <Part title="Changes">
          {fileCount > 0 ? (
            <AttemptDiff attempt={attempt} index={entry} loaders={loaders} />
          ) : (
            <p class="muted">
              {agentUntil
                ? 'No file changed.'
                : result === 'running'
                  ? 'They are shown once the agent has ended.'
                  : 'None were recorded.'}
            </p>
          )}
        </Part>
      )}
    </div>
  );
}

function describeTokens(usage: TokenUsage): string {
  const counts: [number, string][] = [
    [usage.inputTokens, 'in'],
    [usage.outputTokens, 'out'],
    [usage.cacheReadTokens, 'read from the cache'],
    [usage.cacheWriteTokens, 'written to the cache'],
  ];
  return counts
    .flatMap(([count, what]) => (count > 0 ? `${count.toLocaleString('en')} ${what}` : []))
    .join(', ');
}

function Part({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <div class="part">
      <h3>{title}</h3>
      <div>{children}</div>
    </div>
  );
}
