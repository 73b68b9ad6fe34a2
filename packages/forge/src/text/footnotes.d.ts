// The package's published types are for an older markdown-it.
declare module 'markdown-it-footnote' {
  export default function footnotes(parser: unknown): void;
}
