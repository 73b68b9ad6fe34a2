import xterm, { type IBufferLine } from '@xterm/headless';
import type { Size } from '../terminal.js';

/** What a person would see. */
export interface Screen {
  lines: string[];
  /**
   * The rows whose text after the two-cell marker is dim. Dim text is a placeholder, and not a
   * draft.
   */
  dimRows: number[];
  cursor: { x: number; y: number };
  title: string;
  /** Whether the client has given the terminal back, as it does to exit or to run an editor. */
  hasReleasedTerminal: boolean;
}

interface Listeners {
  /** The body of an OSC 7501 report. */
  onReport: (report: string) => void;
  onReply?: (data: string) => void;
}

const STATUS_OSC = 7501;
const BRACKETED_PASTE = 2004;

/** The client draws by moving the cursor, so only an emulator can tell what its output says. */
export class Emulator {
  readonly #terminal: xterm.Terminal;
  #title = '';
  #hasReleasedTerminal = false;

  constructor({ cols, rows }: Size, { onReport, onReply }: Listeners) {
    const options = { cols, rows, scrollback: 0, allowProposedApi: true, logLevel: 'off' } as const;
    this.#terminal = new xterm.Terminal(options);
    const { parser } = this.#terminal;
    this.#terminal.onData((data) => onReply?.(data));
    this.#terminal.onTitleChange((title) => {
      this.#title = title;
    });
    parser.registerOscHandler(STATUS_OSC, (body) => {
      if (body === '?') onReply?.(`\x1b]${STATUS_OSC};?\x1b\\`);
      else onReport(body);
      return true;
    });
    for (const final of ['h', 'l']) {
      parser.registerCsiHandler({ prefix: '?', final }, (modes) => {
        if (modes.includes(BRACKETED_PASTE)) this.#hasReleasedTerminal = final === 'l';
        return false;
      });
    }
  }

  /**
   * Queues data for parsing. `then` is called once this data is parsed, and before any later data
   * is.
   */
  write(data: string | Uint8Array, then: () => void): void {
    this.#terminal.write(data, then);
  }

  resize({ cols, rows }: Size): void {
    this.#terminal.resize(cols, rows);
  }

  reset(): void {
    this.#terminal.reset();
    this.#title = '';
    this.#hasReleasedTerminal = false;
  }

  read(): Screen {
    const buffer = this.#terminal.buffer.active;
    const rows = Array.from({ length: this.#terminal.rows }, (_, y) =>
      buffer.getLine(buffer.baseY + y),
    );
    const lines = rows.map(
      (row) => row?.translateToString(true).replaceAll('\xa0', ' ').trimEnd() ?? '',
    );
    return {
      lines,
      dimRows: rows.flatMap((row, y) => (row && lines[y] && isPlaceholder(row) ? y : [])),
      cursor: { x: buffer.cursorX, y: buffer.cursorY },
      title: this.#title,
      hasReleasedTerminal: this.#hasReleasedTerminal,
    };
  }

  close(): void {
    this.#terminal.dispose();
  }
}

/** The caret is drawn on a placeholder's first letter, which is then inverse instead of dim. */
function isPlaceholder(row: IBufferLine): boolean {
  let hasDim = false;
  for (let x = 2; x < row.length; x++) {
    const cell = row.getCell(x);
    if (!cell?.getChars().trim()) continue;
    if (cell.isDim()) hasDim = true;
    else if (x > 2 || !cell.isInverse()) return false;
  }
  return hasDim;
}
