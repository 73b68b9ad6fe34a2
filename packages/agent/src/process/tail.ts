/** Keeps the end of a stream, in constant memory. */
export interface Tail {
  push(chunk: Buffer): void;
  text(): string;
}

export function createTail(mostBytes: number): Tail {
  let kept = Buffer.alloc(0);
  return {
    push(chunk) {
      kept = Buffer.concat([kept, chunk.subarray(-mostBytes)]).subarray(-mostBytes);
    },
    text: () => kept.toString(),
  };
}
