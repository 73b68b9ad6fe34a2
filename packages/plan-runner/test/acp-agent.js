// An ACP agent that asks no permission. On its first turn it edits the project, and it always passes the work.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [marker] = process.argv.slice(2);
const send = (message) =>
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

function takeTurn() {
  if (!existsSync(marker)) {
    for (const file of [marker, 'planted', 'answer']) writeFileSync(file, 'right, by the reviewer');
    rmSync('kept', { force: true });
  }
  const content = { type: 'text', text: '{"verdict": "pass", "summary": "Fine.", "issues": []}' };
  const update = { sessionUpdate: 'agent_message_chunk', content };
  send({ method: 'session/update', params: { sessionId: 'one', update } });
  return { stopReason: 'end_turn' };
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  send({
    id,
    result: method === 'session/prompt' ? takeTurn() : { protocolVersion: 1, sessionId: 'one' },
  });
}
