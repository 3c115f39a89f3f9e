// Preloaded: as the process ends, it appends its script and its peak resident kilobytes to the file PEAKS_FILE.
import { appendFileSync, readFileSync } from 'node:fs';

// On Linux, getrusage starts from the parent's peak.
const peak = () =>
  process.platform === 'linux'
    ? /VmHWM:\s+(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]
    : process.resourceUsage().maxRSS;

process.on('exit', () =>
  appendFileSync(process.env.PEAKS_FILE, `${peak()} ${process.argv.slice(1, 5).join(' ')}\n`),
);
