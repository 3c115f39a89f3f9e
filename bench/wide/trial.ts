// The process that one case runs in.
import { readTask } from '../harness/launch.ts';
import type { Stage } from './case.ts';
import { cases } from './cases/index.ts';
import { openRig } from './rig.ts';

const { name, stages } = readTask<{ name: string; stages: Stage[] }>();
try {
  for (const stage of stages) {
    const rig = await openRig(stage, (timing) => process.send?.(timing));
    await cases[name]?.run(rig, stage.size);
    await rig.close();
  }
  process.send?.({ ended: null });
} catch (error) {
  process.send?.({ ended: (error as Error).message });
}
