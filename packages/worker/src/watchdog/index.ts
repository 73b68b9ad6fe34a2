import { guardMarkedProcesses } from '@ci/agent/internal';

await guardMarkedProcesses(process.stdin);
