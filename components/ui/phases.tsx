/** How a timeline draws each phase of a job. */
export const phaseFills = {
  scheduled: 'h-px bg-line-strong',
  waiting: 'h-2 rounded-xs bg-line-strong',
  running: 'h-2 rounded-xs bg-accent',
};

/** The key to a timeline's bars. */
export function PhaseLegend({ phases }: { phases: (keyof typeof phaseFills)[] }) {
  return phases.map((phase) => (
    <span key={phase} className="flex items-center gap-1.5 text-xs @md:ml-1.5">
      <span className={`w-2.5 ${phaseFills[phase]}`} />
      {phase}
    </span>
  ));
}
