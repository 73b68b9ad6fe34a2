import { formatUsd } from '@ci/schema';
import type { VNode } from 'preact';
import type { Entry } from '../../src/model.js';
import { Section } from '../frame.js';
import type { Scale } from './scale.js';
import { Axis } from './timeline.js';

export function CostChart({ entries, scale }: { entries: Entry[]; scale: Scale }): VNode {
  const costs = entries
    .flatMap((it) =>
      it.kind === 'attempt' && it.costUsd > 0
        ? { x: scale.percentAt(it.to ?? it.agentUntil), usd: it.costUsd }
        : [],
    )
    .sort((a, b) => a.x - b.x);
  const total = costs.reduce((sum, { usd }) => sum + usd, 0);
  let line = 'M0 100';
  let spent = 0;
  for (const { x, usd } of costs) {
    spent += usd;
    line += `H${x.toFixed(2)}V${(100 - (100 * spent) / total).toFixed(2)}`;
  }
  return (
    <Section title="Cost over time">
      {total === 0 ? (
        <p class="card padded muted">No cost has been reported.</p>
      ) : (
        <div class="card padded cost">
          <div class="amounts muted" aria-hidden="true">
            {[total, total / 2, 0].map((usd) => (
              <span key={usd}>{formatUsd(usd)}</span>
            ))}
          </div>
          <svg
            viewBox="0 0 100 100"
            preserveAspectRatio="none"
            role="img"
            aria-label={`The cost rises to ${formatUsd(total)}`}
          >
            <path class="grid" d="M0 0H100M0 50H100M0 100H100" />
            <path class="area" d={`${line}H100V100Z`} />
            <path class="line" d={`${line}H100`} />
          </svg>
          <span />
          <Axis scale={scale} />
        </div>
      )}
    </Section>
  );
}
