import { closeSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder } from '@ci/files';
import type { TokenUsage } from '@ci/schema';
import { parseLine } from '../fields.js';
import { createLineReader } from '../process/line-reader.js';
import { commandSchema, recordSchema, toUsage } from './events.js';

const LINE_LIMITS = { stringBytes: 1024, lineBytes: 1024 * 1024 };
const CHUNK_BYTES = 64 * 1024;

interface Listener {
  onRequest(usage: TokenUsage): void;
  onFailedCommand(command: string, output: string): void;
}

/**
 * Follows the file in which Codex records a session. Only that file has each request's tokens, a
 * limit's reset time to the second, and commands that the sandbox stopped immediately.
 */
export class SessionFile {
  /** Set once Codex has announced the session. */
  threadId: string | undefined;
  hasCounted = false;
  /** When the last of the exhausted rate-limit windows resets, in epoch milliseconds. */
  resetsAt: number | undefined;
  readonly #folder: string;
  readonly #listener: Listener;
  /** The commands that have no output yet, by the id of their call. */
  readonly #commands = new Map<string, string>();
  readonly #lines = createLineReader(LINE_LIMITS, (line) => this.#handleLine(line));
  #file: number | undefined;

  constructor(codexHome: string, listener: Listener) {
    this.#folder = join(codexHome, 'sessions');
    this.#listener = listener;
  }

  /** Reads whatever has been appended since the last read. */
  read(): void {
    this.#file ??= this.#open();
    if (this.#file === undefined) return;
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let size = readSync(this.#file, chunk); size > 0; size = readSync(this.#file, chunk))
      this.#lines.push(chunk.subarray(0, size));
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
  }

  /**
   * Codex files sessions by year, month and day. The last two days are searched, since this session
   * may have begun just before midnight.
   */
  #open(): number | undefined {
    if (!this.threadId) return undefined;
    const latest = (folder: string): string[] =>
      listFolder(folder)
        .filter((name) => /^\d+$/.test(name))
        .slice(-2)
        .map((name) => join(folder, name));
    const days = latest(this.#folder).flatMap(latest).flatMap(latest).slice(-2);
    const path = days
      .flatMap((day) => listFolder(day).map((name) => join(day, name)))
      .find((it) => it.endsWith(`${this.threadId}.jsonl`));
    return path === undefined ? undefined : openSync(path, 'r');
  }

  #handleCall(
    id: string,
    { arguments: given = '', output }: { arguments?: string; output?: string },
  ): void {
    const command = this.#commands.get(id) ?? parseLine(commandSchema, given)?.cmd;
    if (command === undefined) return;
    if (output === undefined) return void this.#commands.set(id, command);
    this.#commands.delete(id);
    if (/^Process exited with code [1-9]/m.test(output))
      this.#listener.onFailedCommand(command, output);
  }

  #handleLine(line: string): void {
    const { type, payload } = parseLine(recordSchema, line) ?? {};
    if (type === 'token_usage_record' && payload?.usage) {
      this.hasCounted = true;
      this.#listener.onRequest(toUsage(payload.model ?? 'unknown', payload.usage));
    }
    if (payload?.call_id) this.#handleCall(payload.call_id, payload);
    if (!payload?.rate_limits) return;
    const resets = Object.values(payload.rate_limits).flatMap((window) =>
      window?.resets_at && (window.used_percent ?? 0) >= 100 ? window.resets_at * 1000 : [],
    );
    this.resetsAt = resets.length > 0 ? Math.max(...resets) : undefined;
  }
}
