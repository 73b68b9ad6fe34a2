import { RUN_KINDS } from '@ci/schema/internal';
import type { VNode } from 'preact';
import type { Overview } from '../../src/model.js';
import { Reason } from '../status.js';

const MAX_CHECKS = 8;

/** Names the checks that have passed, and says what saw the work of each done step. */
export function Evidence({
  overview: { kind, proof, evidence },
}: {
  overview: Overview;
}): VNode | null {
  if (evidence.length === 0) return null;
  const more = proof.checks.length - MAX_CHECKS;
  return (
    <div class="evidence">
      <h2>What saw the work</h2>
      <ul aria-label="Evidence" tabIndex={0}>
        {evidence.map(({ step, name, level, text, isVerified }) => (
          <li key={step} data-level={isVerified ? level : 'none'}>
            {RUN_KINDS[kind].hasManySteps && <strong>{name}. </strong>}
            <Reason text={text} />
          </li>
        ))}
      </ul>
      {proof.checks.length > 0 && (
        <p class="muted">
          Passed:{' '}
          {proof.checks.slice(0, MAX_CHECKS).map((it, index) => (
            <>
              {index > 0 && ', '}
              <code>{it}</code>
            </>
          ))}
          {more > 0 && ` and ${more} more`}
        </p>
      )}
    </div>
  );
}
