import type { RecordedError } from '@/lib/jobs/types.ts';

/** Consecutive frames of Node, of libraries and of Weir itself. */
const foreignFrames = /((?:^ +at .*(?:node_modules|node:|dist[\\/](?:lib|worker)[\\/]).*\n?)+)/m;

/** An error in full, with the application's own frames standing out. */
export function Stack({ error: { name, message, stack } }: { error: RecordedError }) {
  const text = stack?.includes(message) ? stack : [`${name}: ${message}`, stack].join('\n').trim();
  return (
    <pre className="wrap-anywhere mx-4 mb-3.5 whitespace-pre-wrap rounded-md border bg-page px-3 py-2.5 font-mono text-xs leading-5">
      {text.split(foreignFrames).map((part, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the parts of one text never move.
        <span key={index} className={index % 2 ? 'text-muted' : undefined}>
          {part}
        </span>
      ))}
    </pre>
  );
}
