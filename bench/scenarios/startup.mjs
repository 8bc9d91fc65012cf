// What loading the main entry adds to the start of a process.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { mediansOf, seconds } from '../timing.mjs';

const entry = (name) => JSON.stringify(fileURLToPath(new URL(`../../dist/${name}`, import.meta.url)));
const SCRIPTS = {
  'empty.mjs': '',
  'import.mjs': `import ${entry('index.js')};`,
  'addon.mjs': `import { engineInfo } from ${entry('index.js')}; engineInfo();`,
  'empty.cjs': '',
  'require.cjs': `require(${entry('index.cjs')});`,
};
const folder = mkdtempSync(join(tmpdir(), 'numen-'));
for (const [name, code] of Object.entries(SCRIPTS)) writeFileSync(join(folder, name), code);
const rounds = Array.from({ length: 41 }, () => ({}));
for (const round of rounds) {
  for (const name of Object.keys(SCRIPTS))
    round[name] = 1000 * (await seconds(() => execFileSync(process.execPath, [join(folder, name)])));
}
console.table({ milliseconds: mediansOf(rounds) });
rmSync(folder, { recursive: true });
