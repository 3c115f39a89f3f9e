import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findPgbouncer, pgbouncerFolder } from './pgbouncer.js';
import { attempt } from './run.js';

// Debian 12's is too old, so Debian 13's is unpacked with its own libraries, from the machine's own mirror.
// Nothing is installed, and apt's state stays as it was.
const UNPACK = `set -e; cd "$0"; mkdir -p apt/partial
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" > apt.list
own="-qq -o Dir::Etc::sourcelist=$PWD/apt.list -o Dir::Etc::sourceparts=- -o Dir::State::lists=$PWD/apt
  -o Dir::Cache=$PWD/apt -o APT::Sandbox::User=$(id -un)"
apt-get $own update
apt-get $own download $(for name in pgbouncer libc6 libcares2 libevent-2.1-7t64 libpam0g libaudit1 libcap-ng0 \\
  libssl3t64 libzstd1 zlib1g libsystemd0 libcap2; do echo $name/trixie; done)
for package in *.deb; do dpkg-deb -x "$package" .; done
rm -r apt apt.list *.deb`;

const LAUNCHER = `#!/bin/sh
here=$(dirname "$0")
for loader in "$here"/usr/lib/*-linux-*/ld-linux*.so*; do
  exec "$loader" --library-path "$(dirname "$loader")" "$here/usr/sbin/pgbouncer" "$@"
done
`;

/** Makes sure that there is a PgBouncer of 1.21 or later: the machine's, else Debian's. */
export async function installPgbouncer() {
  if (findPgbouncer()) return;
  console.log('\n> Fetching PgBouncer');
  if (process.getuid?.() === 0) await attempt('apt-get', ['update', '-qq']);
  rmSync(pgbouncerFolder, { recursive: true, force: true });
  mkdirSync(pgbouncerFolder, { recursive: true });
  writeFileSync(join(pgbouncerFolder, 'pgbouncer'), LAUNCHER, { mode: 0o755 });
  if ((await attempt('sh', ['-c', UNPACK, pgbouncerFolder])) && findPgbouncer()) return;
  console.error('\nThe long tests need PgBouncer 1.21 or later. Install it, or set PGBOUNCER_PATH to one.');
  process.exit(1);
}
