/** What Node starts, on the main thread and on those that convert. */
import { isMainThread } from 'node:worker_threads';
import { loadProgram } from './bytecode.ts';

const program = loadProgram();
void (isMainThread ? program.runCommand(process.argv.slice(2)) : program.convertAssigned());
