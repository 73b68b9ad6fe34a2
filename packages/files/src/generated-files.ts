const GENERATED = [
  /\.(lock|lockb|lockfile)$/,
  /[-.]lock\.(json|yaml|hcl)$/,
  /\/(npm-shrinkwrap\.json|go\.sum|go\.work\.sum|Package\.resolved|\.pnp\.cjs)$/,
  /\.min\.(js|css)$/,
  /\.(js|mjs|cjs|css|ts)\.map$/,
  /(\.pb\.go|_pb2\.py)$/,
];

/** Whether a path ends in the name of a file that tools write, and that nobody reads line by line. */
export function isGenerated(path: string): boolean {
  return GENERATED.some((pattern) => pattern.test(path));
}
