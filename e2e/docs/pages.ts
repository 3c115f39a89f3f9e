import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { marked, type Token, type Tokens } from 'marked';
import { packageRoot } from '../../lib/package.ts';

/** A Markdown file, taken apart. */
export function readPage(path: string) {
  const text = readFileSync(join(packageRoot, path), 'utf8');
  const tokens: Token[] = [];
  marked.walkTokens(marked.lexer(text), (token) => void tokens.push(token));
  const ofType = <Found>(...types: string[]) => tokens.filter(({ type }) => types.includes(type)) as Found[];
  return {
    path,
    text,
    blocks: ofType<Tokens.Code>('code'),
    spans: ofType<Tokens.Codespan>('codespan').map((span) => span.text),
    headings: ofType<Tokens.Heading>('heading').map((heading) => heading.text),
    links: ofType<Tokens.Link>('link', 'image').map((link) => link.href),
  };
}

const manual = readdirSync(join(packageRoot, 'docs')).filter((name) => name.endsWith('.md'));

/** The README and every page of the manual. */
export const pages = ['README.md', ...manual.map((name) => `docs/${name}`)].map(readPage);
