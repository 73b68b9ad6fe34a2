import { guardMarkedProcesses } from '@ci/agent/internal';

// The watchdog lives as long as its worker, so it has a small bundle of its own to keep its memory
// use low.
void guardMarkedProcesses(process.stdin);
