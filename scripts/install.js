import { step } from './run.js';
import { unlessUpToDate } from './stamp.js';

/** Installs what the package-lock.json in `folder` names, unless that has been done. */
export async function install(folder = '.') {
  if (Number.parseInt(process.versions.node, 10) < 26) {
    console.error(`Weir needs Node 26 or later, and this is ${process.version}.`);
    process.exit(1);
  }
  // The build needs the development dependencies, whatever NODE_ENV says.
  const flags = [
    '--include=dev',
    '--include=optional',
    '--no-save',
    // `npm pack --dry-run` hands its flag down through the environment, and still builds.
    '--no-dry-run',
    '--no-audit',
    '--no-fund',
    '--ignore-scripts',
  ];
  await unlessUpToDate(`${folder}/node_modules/.weir-stamp`, [`${folder}/package-lock.json`], () =>
    step('Installing dependencies', 'npm', ['install', `--prefix=${folder}`, ...flags]),
  );
}
