import { constants } from 'node:os';
import type { Size, TerminalEvent } from '../terminal.js';
import { type Detection, hasAny } from './conditions.js';
import { detect, type Rules } from './detect.js';
import { Emulator, type Screen } from './emulator.js';
import { readKeys } from './keys.js';
import { type Layout, readLayout } from './layout.js';
import { type Signals, withHook, withReport } from './signals.js';

/** Gathers the evidence that detection needs. It has no clock, so a recording can be played through it. */
export class Observer {
  /** When each kind of event last happened. */
  readonly at: Record<'output' | 'content' | 'active', number> & { key?: number; enter?: number };
  /** What was last asked of the agent, as far as the screen shows it. */
  lastRequest = '';
  /** What the agent last said or ran. */
  lastActivity = '';
  /** The end of the conversation, without its spinner. */
  conversation = '';
  readonly #emulator: Emulator;
  readonly #rules: Rules;
  #screen: { screen: Screen; layout: Layout } | undefined;
  #signals: Signals = {};
  #exit: string | undefined;
  #tokens: string | undefined;
  #eventCount = 0;

  constructor(size: Size, rules: Rules, now: number, onReply?: (data: string) => void) {
    this.at = { output: now, content: now, active: now };
    this.#rules = rules;
    this.#emulator = new Emulator(size, {
      onReply,
      onReport: (body) => {
        this.#signals = withReport(this.#signals, body);
      },
    });
  }

  /** Queues an event. Events take effect in order, each just before its `then` is called. */
  enqueue(event: TerminalEvent, now: number, then: () => void): void {
    this.#eventCount += 1;
    this.#emulator.write(event.type === 'output' ? event.data : '', () => {
      this.#apply(event, now);
      then();
    });
  }

  /** Calls `then` at a moment when no event is waiting to take effect. */
  afterAll(then: () => void): void {
    const eventCount = this.#eventCount;
    this.#emulator.write('', () =>
      eventCount === this.#eventCount ? then() : this.afterAll(then),
    );
  }

  /** Calls `then` after the events queued so far have taken effect, and before any later event does. */
  afterQueued(then: () => void): void {
    this.#emulator.write('', then);
  }

  get screen(): Screen {
    return (this.#screen ??= this.#readScreen()).screen;
  }

  detectAt(now: number): Detection {
    const { at } = this;
    this.#screen ??= this.#readScreen();
    const isTyping = at.key !== undefined && at.key !== at.enter;
    const detection = detect(
      {
        ...this.#screen,
        signals: this.#signals,
        exit: this.#exit,
        sinceKeyMs: isTyping ? now - (at.key ?? now) : undefined,
        sinceContentMs: now - at.content,
        sinceActiveMs: now - at.active,
      },
      this.#rules,
    );
    const { conditions, safeToType } = detection;
    // Time spent at a prompt, in a dialog or in the client's own retries does not count towards a
    // hang.
    if (!hasAny(conditions, 'turn', 'starting', 'background') || hasAny(conditions, 'retrying'))
      at.content = now;
    if (safeToType && !hasAny(conditions, 'keys', 'background')) return detection;
    at.active = now;
    return detection;
  }

  close(): void {
    this.#emulator.close();
  }

  #apply(event: TerminalEvent, now: number): void {
    const { at } = this;
    switch (event.type) {
      case 'output':
        at.output = now;
        this.#screen = undefined;
        return;
      case 'keys': {
        const keys = readKeys(event.data);
        if (keys)
          Object.assign(at, { key: now, active: now, enter: keys === 'enter' ? now : undefined });
        return;
      }
      case 'resize':
        this.#emulator.resize(event);
        this.#screen = undefined;
        return;
      case 'hook':
        this.#signals = withHook(this.#signals, event.payload);
        at.content = now;
        return;
      case 'restart':
        this.#emulator.reset();
        [this.#screen, this.#signals, this.#exit] = [undefined, {}, undefined];
        Object.assign(at, { output: now, content: now, active: now });
        return;
      case 'exit':
        this.#exit = describeExit(event);
        return;
      case 'warning':
    }
  }

  #readScreen(): { screen: Screen; layout: Layout } {
    const screen = this.#emulator.read();
    const { matches } = this.#rules;
    const layout = readLayout(screen);
    const { conversation: lines, entries } = layout;
    // The spinner and its tips keep changing even when the request has hung, so they do not count
    // as content.
    const spinnerAt = lines.findLastIndex(
      (line) => matches('spinner', line) || matches('retrying', line),
    );
    const content = spinnerAt < 0 ? lines : lines.slice(0, spinnerAt);
    const tokens = /[\d.]+k? tokens/.exec(lines[spinnerAt] ?? '')?.[0];
    const conversation = content.join('\n');
    if (conversation !== this.conversation || tokens !== this.#tokens)
      this.at.content = this.at.output;
    [this.conversation, this.#tokens] = [conversation, tokens];
    this.lastActivity =
      entries.findLast(({ marker }) => '●⏺'.includes(marker))?.text ?? this.lastActivity;
    const request = entries.findLast(({ marker, text }) => marker === '❯' && !text.startsWith('/'));
    this.lastRequest = request?.text ?? this.lastRequest;
    return { screen, layout };
  }
}

function describeExit({ code, signal }: { code: number; signal?: number }): string {
  const [name] = Object.entries(constants.signals).find(([, number]) => number === signal) ?? [];
  return name ? `was killed by ${name}` : `exited with ${code}`;
}
