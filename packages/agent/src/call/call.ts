import type { Denial, Ending, TokenUsage } from '@ci/schema';
import type { AgentContext, AgentRequest, AgentResult, Spending } from '../agent.js';
import { type ClientOptions, installHint } from '../client.js';
import { loadPrices, type PriceOf, sumByModel } from '../prices.js';
import { endingOfExit } from '../process/ending.js';
import { createLineReader } from '../process/line-reader.js';
import { type Exit, type ProcessRequest, runProcess } from '../process/run-process.js';
import { createTail } from '../process/tail.js';
import { findAnswer } from './answer.js';
import { type Rights, rightsOf } from './rights.js';

const PRINTED_BYTES = 16 * 1024;

/** The limits are generous, because a drafted plan arrives as one JSON string. */
const LINE_LIMITS = { stringBytes: 512 * 1024, lineBytes: 4 * 1024 * 1024 };

/** The cost of one model request. It is priced from `usage` unless the client reports `costUsd`. */
export interface Charge {
  usage?: TokenUsage;
  costUsd?: number;
}

type Launch = Pick<ProcessRequest, 'args' | 'input' | 'onOutput'> & { env?: NodeJS.ProcessEnv };

interface LineLaunch extends Omit<Launch, 'onOutput'> {
  onStdout: (line: string) => void;
  onStderr: (line: string) => void;
}

/**
 * One call of a client that cannot enforce a budget itself. It collects what the client does and
 * spends, and ends the client at the cost cap.
 */
export class Call {
  /** Whether the client has sent any event. */
  hasStarted = false;
  /** The client's latest message, which becomes the result's `text`. */
  text = '';
  /** Whether the client has spent something that was not counted. */
  isLowerBound = false;
  /** The tail of the client's output other than its events. */
  readonly printed = createTail(PRINTED_BYTES);
  readonly client: ClientOptions;
  readonly request: AgentRequest;
  readonly rights: Rights;
  readonly #context: AgentContext;
  readonly #priceOf: PriceOf;
  readonly #denials = new Map<string, Denial>();
  readonly #stop = new AbortController();
  #ending: Ending | undefined;
  #spent: { costUsd: number | null; usage: TokenUsage[] } = { costUsd: 0, usage: [] };

  private constructor(
    client: ClientOptions,
    request: AgentRequest,
    context: AgentContext,
    priceOf: PriceOf,
  ) {
    this.client = client;
    this.request = request;
    this.rights = rightsOf(request, client.env.HOME ?? '');
    this.#context = context;
    this.#priceOf = priceOf;
  }

  static async open(
    client: ClientOptions,
    request: AgentRequest,
    context: AgentContext,
  ): Promise<Call> {
    return new Call(client, request, context, await loadPrices());
  }

  /** Whether the call has a budget. */
  get isCapped(): boolean {
    return this.request.budgetUsd !== undefined;
  }

  reportText(text: string): void {
    this.text = text;
    if (text.trim() !== '') this.#context.onActivity({ kind: 'text', text });
  }

  reportTool(text: string): void {
    this.#context.onActivity({ kind: 'tool', text });
  }

  deny(denial: Denial): void {
    this.#denials.set(denial.call, denial);
  }

  /**
   * Adds a charge. If the call has a budget, and has used it up or cannot be priced, the client is
   * ended. `isLast` skips that, since the client is about to finish anyway.
   */
  charge(charge: Charge, { isLast = false } = {}): void {
    this.#add(charge);
    const { costUsd } = this.#spent;
    const { budgetUsd } = this.request;
    this.#context.onSpending?.(this.#spending(true));
    if (!isLast && budgetUsd !== undefined && (costUsd ?? budgetUsd) >= budgetUsd)
      this.stop({ kind: 'over-budget' });
  }

  /** Replaces the charges so far with the client's own account of the whole call. */
  replaceCharges(charges: Charge[]): void {
    this.#spent = { costUsd: 0, usage: [] };
    this.isLowerBound = false;
    for (const charge of charges) this.#add(charge);
  }

  /**
   * Records how the call ended, unless an ending is already recorded. The client is left to exit by
   * itself.
   */
  recordEnding(ending: Ending): void {
    this.#ending ??= ending;
  }

  /** Records the ending like `recordEnding`, and also ends the client's processes. */
  stop(ending: Ending): void {
    this.recordEnding(ending);
    this.#stop.abort();
  }

  run({ env, ...launch }: Launch): Promise<Exit> {
    const { cwd, wrapper, mark, timeoutMs, idleTimeoutMs, budgetUsd } = this.request;
    return runProcess({
      ...launch,
      command: this.client.command,
      env: { ...this.client.env, ...this.request.env, PWD: cwd, ...env },
      cwd,
      wrapper,
      mark,
      timeoutMs,
      idleTimeoutMs,
      // An orphaned client would go on spending, with nothing to count the cost.
      endsWithParent: budgetUsd !== undefined,
      signal: AbortSignal.any([this.#context.signal, this.#stop.signal]),
    });
  }

  /** Like `run`, for a client whose output is read line by line. */
  async runByLine({ onStdout, onStderr, ...launch }: LineLaunch): Promise<Exit> {
    const stdout = createLineReader(LINE_LIMITS, onStdout);
    const stderr = createLineReader(LINE_LIMITS, onStderr);
    const exit = await this.run({
      ...launch,
      onOutput: (chunk, stream) => (stream === 'stdout' ? stdout : stderr).push(chunk),
    });
    stdout.end();
    stderr.end();
    return exit;
  }

  result(exit: Exit): AgentResult {
    const { answerSchema, timeoutMs, idleTimeoutMs } = this.request;
    const ending =
      this.#ending ??
      endingOfExit(exit, {
        timeoutMs,
        idleTimeoutMs,
        printed: this.printed.text(),
        hasStarted: this.hasStarted,
        installHint: installHint(this.client),
      });
    // A request that was under way when the client was ended may be billed too.
    const wasCutOff = this.hasStarted && ['interrupted', 'timeout', 'crash'].includes(ending.kind);
    return {
      ending,
      ...this.#spending(this.isLowerBound || wasCutOff),
      text: this.text,
      denials: [...this.#denials.values()],
      answer: answerSchema && findAnswer(this.text),
    };
  }

  #add({ usage, costUsd = usage && this.#priceOf(usage) }: Charge): void {
    const before = this.#spent;
    this.#spent = {
      costUsd: before.costUsd === null || costUsd === undefined ? null : before.costUsd + costUsd,
      usage: sumByModel([...before.usage, ...(usage ? [usage] : [])]),
    };
  }

  #spending(isLowerBound: boolean): Spending {
    const { costUsd, usage } = this.#spent;
    return {
      costUsd: costUsd && Number(costUsd.toFixed(8)),
      isLowerBound: (isLowerBound && costUsd !== null) || undefined,
      usage: usage.length > 0 ? usage : undefined,
    };
  }
}
