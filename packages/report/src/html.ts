import { createHash } from 'node:crypto';
import type { Report } from './model.js';

/** The built page. */
export interface Assets {
  script: string;
  styles: string;
}

/** Marks a file as a report, so that `writeReport` may replace it. */
export const GENERATOR = '<meta name="generator" content="claude-iterate">';

const ICON = `data:image/svg+xml,${encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="4" fill="#c2552d"/><path d="M4 8.5l3 3 5-6" fill="none" stroke="#fff" stroke-width="2"/></svg>',
)}`;

/**
 * Renders a self-contained page: the report if one is given, or else the dashboard. Its content
 * security policy lets nothing else load or run.
 */
export function renderPage({ script, styles }: Assets, report?: Report): string {
  const hashOf = (text: string): string =>
    `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(styles)}`,
    'img-src data:',
    `connect-src ${report ? "'none'" : "'self'"}`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const { name, standing, reason = '' } = report?.overview ?? {};
  const title = escapeText(report ? `${name}: ${standing}` : 'claude-iterate');
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
${GENERATOR}
<title>${title}</title>
<link rel="icon" href="${ICON}">
<style>${styles}</style>
</head>
<body>
<noscript><h1>${title}</h1><p>${escapeText(reason)}</p><p>The rest of this page needs JavaScript.</p></noscript>
<div id="app"></div>
<script type="application/json" id="report">${JSON.stringify(report ?? null).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`;
}

function escapeText(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}
