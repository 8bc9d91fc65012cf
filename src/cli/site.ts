import { type Command, InvalidArgumentError } from 'commander';
import { encodingOption, repeatable } from './arguments.js';
import type { SiteFlags } from './site-pages.js';

function parseBaseUrl(text: string): string {
  if (!/^(?:https?:\/\/|\/)/.test(text))
    throw new InvalidArgumentError('It must start with / or be a URL, as /docs/ and https://example.org/ do.');
  return text.replace(/\/?$/, '/');
}

export function defineSite(program: Command): Command {
  return (
    program
      .command('site')
      .description('index the built HTML of a site, and write FOLDER/numen/ with a search box')
      .argument('<folder>', 'the built site')
      .option('--root-selector <css>', 'the part of each page to index (default: its main, or else its body)')
      .option('--exclude-selector <css>', 'parts to leave out', repeatable)
      .option('--include <glob>', 'only the pages that match', repeatable)
      .option('--exclude <glob>', 'not the pages that match', repeatable)
      .option('--base-url <url>', 'what the links start with (default: the folder above numen/)', parseBaseUrl)
      .addOption(encodingOption())
      // Its parsers take longer to load than most commands do to run.
      .action(async (folder: string, flags: SiteFlags) => (await import('./site-pages.js')).buildSite(folder, flags))
  );
}
