import { defineAlter } from './alter.js';
import { defineBench } from './bench.js';
import { defineCopy } from './copy.js';
import { defineEval } from './eval.js';
import { defineExport } from './export.js';
import { defineGet } from './get.js';
import { defineIndex } from './index-command.js';
import { defineCheck, defineInfo } from './info.js';
import { defineLearn } from './learn.js';
import { defineMcp } from './mcp.js';
import { defineSearch } from './search.js';
import { defineSite } from './site.js';
import { defineUpgrade } from './upgrade.js';

export const COMMANDS = [
  defineIndex,
  defineSearch,
  defineGet,
  defineSite,
  defineMcp,
  defineAlter,
  defineLearn,
  defineEval,
  defineBench,
  defineInfo,
  defineCheck,
  defineUpgrade,
  defineCopy,
  defineExport,
];
