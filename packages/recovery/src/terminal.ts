/** A terminal's size, in character cells. */
export interface Size {
  cols: number;
  rows: number;
}

/**
 * What happens in a terminal. Only `output` is required; the other events make detection more
 * reliable.
 */
export type TerminalEvent =
  | { type: 'output'; data: string | Uint8Array }
  /** What a person's terminal sent to the client. */
  | { type: 'keys'; data: string }
  | ({ type: 'resize' } & Size)
  /** The JSON that one of the client's hooks was given. */
  | { type: 'hook'; payload: unknown }
  /** A new client process has replaced the previous one. */
  | { type: 'restart' }
  | { type: 'exit'; code: number; signal?: number }
  | { type: 'warning'; message: string };

/**
 * Receives a terminal's events, and resolves once each is processed. A source that can outrun the
 * emulator should wait for that.
 */
export type TerminalListener = (event: TerminalEvent) => Promise<void>;

/** A place where an interactive Claude Code runs. */
export interface Terminal {
  size: Size;
  /** Starts sending events to the listener. */
  open(listener: TerminalListener): void | Promise<void>;
  /** Types the text, and Enter. It is called only at an empty prompt. */
  submit(text: string): void | Promise<void>;
  /**
   * The two halves of `submit`, which are used instead of it if a terminal has them. Older clients
   * treat an Enter that arrives with a paste as part of the paste. The screen is checked again
   * before Enter is pressed.
   */
  keyboard?: { paste(text: string): void; pressEnter(): void };
  /** `isFinished` says that there is no conversation to come back to. */
  close(ending: { isFinished: boolean }): void | Promise<void>;
  /** The most characters that `submit` can take. The default is 780. */
  longestText?: number;
  /** Whether a person is at the terminal. If so, supervision lasts as long as the client. */
  isAttended?: boolean;
  /** Sends the listener all output so far. It is called just before typing. */
  flush?(): Promise<void>;
  /** Sends the emulator's answers to the client's queries, where no real terminal gives them. */
  reply?(data: string): void;
  /** Starts the client again, in the same conversation unless `isFresh`. Without it, a crash or hang is only reported. */
  restart?(how: { prompt?: string; isFresh?: boolean }): Promise<void>;
}
