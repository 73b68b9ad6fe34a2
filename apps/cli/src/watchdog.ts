import { guardMarkedProcesses } from '@ci/agent/internal';

// It lives as long as its worker, so it gets a bundle of its own, with nothing else to hold in memory.
void guardMarkedProcesses(process.stdin);
