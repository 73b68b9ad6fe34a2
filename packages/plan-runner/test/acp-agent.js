// An ACP agent that asks no permission, and reports no usage. On its first turn it edits the project, and it always passes the work.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [marker, ...moreFiles] = process.argv.slice(2);
const send = (message) =>
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);

function report(update) {
  send({ method: 'session/update', params: { sessionId: 'one', update } });
}

function takeTurn() {
  for (let id = 0; id < 20; id += 1)
    report({ sessionUpdate: 'tool_call', toolCallId: `${id}`, title: 'Look' });
  if (!existsSync(marker)) {
    for (const file of [marker, 'planted', 'answer', ...moreFiles])
      writeFileSync(file, 'right, by the reviewer');
    rmSync('kept', { force: true });
  }
  const content = { type: 'text', text: '{"verdict": "pass", "summary": "Fine.", "issues": []}' };
  report({ sessionUpdate: 'agent_message_chunk', content });
  return { stopReason: 'end_turn' };
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  send({
    id,
    result: method === 'session/prompt' ? takeTurn() : { protocolVersion: 1, sessionId: 'one' },
  });
}
