// Installs the model runtime beside these tests, and runs them on real models. It is 475 MB, so the root does not have it.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const cwd = fileURLToPath(new URL('.', import.meta.url));
const env = { ...process.env, ONNXRUNTIME_NODE_INSTALL: 'skip', NODE_PATH: `${cwd}node_modules` };
if (!existsSync(`${env.NODE_PATH}/@huggingface/transformers`))
  execSync('npm ci --no-audit --no-fund', { cwd, env, stdio: 'inherit' });
execSync('npx vitest run --config test/neural/vitest.config.mjs', { env, stdio: 'inherit' });
