import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Slugger from 'github-slugger';
import { expect, test } from 'vitest';
import { packageRoot } from '../../lib/package.ts';
import { pages, readPage } from './pages.ts';

function resolves(from: string, href: string): boolean {
  const [file, anchor] = href.split('#');
  const path = file ? join(dirname(from), file) : from;
  if (!existsSync(join(packageRoot, path))) return false;
  const slugger = new Slugger();
  return !anchor || readPage(path).headings.some((heading) => slugger.slug(heading) === anchor);
}

test('every relative link leads to a file, and every anchor to a heading', () => {
  const broken = pages.flatMap(({ path, links }) =>
    links.filter((href) => !URL.canParse(href) && !resolves(path, href)).map((href) => `${path}: ${href}`),
  );
  expect(broken).toEqual([]);
});

test('the README leads to every page', () => {
  const [readme, ...manual] = pages;
  expect(readme.links).toEqual(expect.arrayContaining(manual.map(({ path }) => path)));
});
