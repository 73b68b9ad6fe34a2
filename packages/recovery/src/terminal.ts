/** In cells. */
export interface Size {
  cols: number;
  rows: number;
}

/** What happens in a terminal. Only `output` is needed; the rest make detection surer. */
export type TerminalEvent =
  | { type: 'output'; data: string | Uint8Array }
  /** What a person's terminal sent to the client. */
  | { type: 'keys'; data: string }
  | ({ type: 'resize' } & Size)
  /** The JSON that one of the client's hooks was given. */
  | { type: 'hook'; payload: unknown }
  /** A new client has taken the place of the last. */
  | { type: 'restart' }
  | { type: 'exit'; code: number; signal?: number }
  | { type: 'warning'; message: string };

/** Resolves once the event is taken in. A source that can outrun the emulator should wait for that. */
export type TerminalListener = (event: TerminalEvent) => Promise<void>;

/** A place where an interactive Claude Code runs. */
export interface Terminal {
  size: Size;
  /** Begins to tell the listener what happens. */
  open(listener: TerminalListener): void | Promise<void>;
  /** Types the text, and Enter. It is called only at an empty prompt. */
  submit(text: string): void | Promise<void>;
  /**
   * The two halves of `submit`, which are used in its place where a terminal has them. Older clients take an Enter
   * that comes with a paste for part of it. The screen is looked at again before Enter is pressed.
   */
  keyboard?: { paste(text: string): void; pressEnter(): void };
  /** `isFinished` says that there is no conversation to come back to. */
  close(ending: { isFinished: boolean }): void | Promise<void>;
  /** The most characters that `submit` can take. The default is 780. */
  longestText?: number;
  /** Whether a person sits at it. If so, supervision lasts as long as the client. */
  isAttended?: boolean;
  /** Tells the listener of all output so far. It is called just before typing. */
  flush?(): Promise<void>;
  /** Sends the emulator's answers to the client's queries, where no real terminal gives them. */
  reply?(data: string): void;
  /** Starts the client again, in the same conversation unless `isFresh`. Without it, a crash or hang is only reported. */
  restart?(how: { prompt?: string; isFresh?: boolean }): Promise<void>;
}
