// Makes the calls that its parent sends, so that the client runs in a process with capped memory.
import { createClient } from '../../../dist/lib/index.js';

process.on('message', async ({ call, method, args, maxInputSize }) => {
  const weir = createClient({ maxInputSize });
  const [first, second] = method.split('.');
  const refusal = await (second ? weir[first][second] : weir[first])(...args).then(
    () => null,
    (error) => `${error.code}: ${error.message}`,
  );
  await weir.close();
  process.send({ call, refusal });
});
