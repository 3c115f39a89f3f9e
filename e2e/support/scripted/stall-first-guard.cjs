// Preloaded, this keeps a process's first guard thread from ever loading.
const { threadId } = require('node:worker_threads');

if (threadId === 1) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
