// The public API, frozen. A change fails here: if it only adds, accept it with `npm run test:install -- api --update`.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor';
import { expect, it } from 'vitest';
import { temporaryFolder } from '../support/index.js';
import { numen, ROOT } from '../support/processes.js';

const { exports } = JSON.parse(readFileSync(`${ROOT}package.json`, 'utf8'));
const entries = Object.entries(exports).flatMap(([path, { types }]) =>
  types ? [[path.slice(2) || 'index', types.import]] : [],
);

function reportOf(declarations) {
  const folder = temporaryFolder();
  const configObject = {
    projectFolder: ROOT,
    mainEntryPointFilePath: join(ROOT, declarations),
    newlineKind: 'lf',
    compiler: {
      overrideTsconfig: {
        compilerOptions: { module: 'nodenext', target: 'es2023', strict: true, skipLibCheck: true, types: ['node'] },
        files: [declarations],
      },
    },
    apiReport: {
      enabled: true,
      includeForgottenExports: true,
      reportFileName: 'report',
      reportFolder: folder,
      reportTempFolder: folder,
    },
  };
  const config = ExtractorConfig.prepare({ configObject, packageJsonFullPath: `${ROOT}package.json` });
  Extractor.invoke(config, {
    localBuild: true,
    messageCallback: (message) => Object.assign(message, { handled: true }),
  });
  return readFileSync(join(folder, 'report.api.md'), 'utf8');
}

it.each(entries)('keeps the API of %s, with a doc comment on every name', async (name, declarations) => {
  const report = reportOf(declarations);
  await expect(report).toMatchFileSnapshot(`api/${name}.md`);
  expect(report.match(/\(undocumented\)\n\s*\S.*/g)).toBeNull();
});

it('keeps the commands and their flags', async () => {
  const commands = numen(['--help'])
    .stdout.split('Commands:')[1]
    .match(/(?<=^ {2})(?!help)\w+/gm);
  const flagsOf = (command) => numen([command, '--help']).stdout.match(/(?<=^ {2})--[\w-]+( [<[]\S+)?/gm);
  const lines = commands.map((command) => [`numen ${command}`, ...flagsOf(command)].join('\n  '));
  await expect(`${lines.join('\n')}\n`).toMatchFileSnapshot('api/commands.txt');
});
