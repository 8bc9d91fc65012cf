// A row for each public call and command. `also` names the systems that run it besides the two engines. One that
// `holdsLoop` is synchronous, so it has no stall to report.
import { COMMANDS } from './commands.mjs';
import { READS } from './reads.mjs';
import { OTHERS, UPKEEP } from './upkeep.mjs';
import { WRITES } from './writes.mjs';

export const GROUPS = { Writes: WRITES, Reads: READS, 'A whole index': UPKEEP, Others: OTHERS, Processes: COMMANDS };
export const ROWS = Object.assign({}, ...Object.values(GROUPS));
