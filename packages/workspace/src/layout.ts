const FILES = {
  metadata: '.metadata.json',
  metadataLock: '.metadata.lock',
  runLock: '.run.lock',
  status: '.status.json',
  journal: 'events.jsonl',
  activity: '.activity.json',
  instructions: 'INSTRUCTIONS.md',
  todo: 'TODO.md',
  working: 'working',
  checkpoints: '.checkpoints',
  originals: 'originals',
  steps: 'steps',
  runs: 'runs',
  progress: 'PROGRESS.md',
  each: '.each.json',
  forge: '.forge.json',
  previous: 'previous',
  notes: '.notes',
  requests: '.requests',
} as const;

/** The path of one of the files that a workspace's folder holds. */
export function workspaceFile(workspacePath: string, file: keyof typeof FILES): string {
  return `${workspacePath}/${FILES[file]}`;
}

/** Whether a path within a workspace is a lock, a draft or a cache, and so not worth keeping. */
export function isTransient(path: string): boolean {
  return /^(\.(run|metadata)\.lock|\.tmp-\d+-[a-z0-9]+|\.requests|\.(fold|activity)\.json|\.checkpoints\/index)(\/|$)/.test(
    path,
  );
}
