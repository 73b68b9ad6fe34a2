import type { AgentResult, Spending } from '@ci/agent';
import type { Git } from '@ci/git/internal';
import type { AttemptIo, StepWork } from '@ci/plan-runner/internal';
import type { JournalEvent } from '@ci/schema';
import type { Step } from '@ci/schema/internal';
import { unpack, writeStepFiles } from '../git/parcel.js';
import type { Message } from '../protocol/message.js';
import { wrongResult } from './remote-checks.js';

interface Parts {
  step: Step;
  io: AttemptIo;
  place: StepWork;
  git: Git;
  /** The type of the job's last event that an earlier start recorded. Messages up to that event are skipped. */
  reached?: JournalEvent['type'];
  onSpending(this: void, spending: Spending): void;
  onCallEnded(this: void, result: Pick<AgentResult, 'ending' | 'costUsd'>): void;
}

/** Replays a job's messages as if the attempt were running on this machine. */
export class AttemptListener {
  /** The tree of the latest parcel. */
  tree: string | undefined;
  readonly #parts: Parts;
  #skipsUntil: JournalEvent['type'] | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#skipsUntil = parts.reached;
  }

  readonly onMessages = async (messages: Message[]): Promise<void> => {
    for (const message of messages) {
      if (message.kind === 'parcel') this.tree = message.tree;
      if (!this.#skipsUntil) await this.#take(message);
      else if (message.kind === 'event' && message.event.type === this.#skipsUntil)
        this.#skipsUntil = undefined;
    }
  };

  async #take(message: Message): Promise<void> {
    const { step, io, place, git, onSpending } = this.#parts;
    switch (message.kind) {
      case 'event':
        return this.#record(message.event);
      case 'activity':
        return io.onActivity(message.activity);
      case 'spending':
        return onSpending(message.spending);
      case 'inspection':
        return io.onInspection(message.inspection);
      case 'claim':
        // This machine may know of secrets that the worker does not.
        return (await place.screen({})).length === 0 ? io.onClaim?.() : undefined;
      case 'parcel': {
        const [files] = await Promise.all([
          unpack(git, message.commit),
          place.receive(message.tree),
        ]);
        return writeStepFiles(step, files);
      }
      default:
    }
  }

  #record({ time: _time, ...event }: JournalEvent): void {
    const { step, io, place, onCallEnded } = this.#parts;
    if (!('step' in event) || event.step !== step.id) throw wrongResult('A worker');
    // The worker's checkpoints exist only in its clone, so the event gets this machine's checkpoint instead.
    io.emit('checkpoint' in event ? { ...event, checkpoint: place.checkpoints.latest } : event);
    if (event.type === 'agent.finished' || event.type === 'review.finished') onCallEnded(event);
  }
}
