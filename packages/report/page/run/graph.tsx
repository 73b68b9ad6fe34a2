import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Step } from '../../src/model.js';
import { Section } from '../frame.js';
import { appearanceOf, Badge, Icon } from '../status.js';
import { layOut, NODE } from './graph-layout.js';

interface Props {
  steps: Step[];
  onPick: (key: string) => void;
}

/**
 * A larger graph is shown as a list: a drawing would take seconds to lay out, and be unreadable.
 */
const MAX_STEPS = 120;
const MAX_EDGES = 300;

export function Graph({ steps, onPick }: Props): VNode {
  const edges = steps.reduce((sum, step) => sum + step.dependsOn.length, 0);
  const View = steps.length > MAX_STEPS || edges > MAX_EDGES ? List : Drawing;
  return (
    <Section title="Dependencies">
      <View steps={steps} onPick={onPick} />
    </Section>
  );
}

function Drawing({ steps, onPick }: Props): VNode {
  const shape = JSON.stringify(steps.map(({ key, dependsOn }) => [key, dependsOn]));
  const { width, height, positions, edges } = useMemo(() => layOut(steps), [shape]);
  return (
    <div class="card padded scrolls">
      <div class="graph" style={{ width: `${width}px`, height: `${height}px` }}>
        <svg width={width} height={height} aria-hidden="true">
          <marker
            id="arrow"
            viewBox="0 0 8 8"
            refX="8"
            refY="4"
            markerWidth="6"
            markerHeight="6"
            orient="auto"
          >
            <path d="M0 0L8 4L0 8z" />
          </marker>
          {edges.map((path) => (
            <path key={path} class="edge" d={path} marker-end="url(#arrow)" />
          ))}
        </svg>
        {steps.map((step, index) => {
          const { label, shape: icon, tone } = appearanceOf(step.standing);
          const { x = 0, y = 0 } = positions[index] ?? {};
          const style = {
            left: `${x - NODE.width / 2}px`,
            top: `${y - NODE.height / 2}px`,
            width: `${NODE.width}px`,
            height: `${NODE.height}px`,
          };
          return (
            <button
              type="button"
              key={step.key}
              class={`node ${tone}`}
              style={style}
              title={`${step.name}\n${describeDependencies(step, steps)}`}
              onClick={() => onPick(step.key)}
            >
              <strong>{step.name}</strong>
              <span>
                <Icon shape={icon} /> {label}
                {step.attempts > 1 && <span class="muted"> · {step.attempts} tries</span>}
              </span>
            </button>
          );
        })}
      </div>
    </div>
  );
}

function List({ steps }: Props): VNode {
  return (
    <ul class="card rows tall" tabIndex={0}>
      {steps.map((step) => (
        <li class="row" key={step.key}>
          <Badge status={step.standing} />
          <span class="what">
            <strong>{step.name}</strong>
            <span class="muted">{describeDependencies(step, steps)}</span>
          </span>
        </li>
      ))}
    </ul>
  );
}

function describeDependencies({ dependsOn }: Step, steps: Step[]): string {
  const names = dependsOn.slice(0, 10).map((key) => steps.find((it) => it.key === key)?.name);
  return names.length > 0
    ? `After ${names.join(', ')}${dependsOn.length > names.length ? ' and more' : ''}`
    : 'Depends on nothing';
}
