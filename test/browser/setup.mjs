// One Chromium for all the tests, and a page that has the library as `numen`.
import { bundleOf, launchChromium, serve } from './chromium.mjs';

export default async function setup({ provide }) {
  const script = await bundleOf(`
    import * as numen from 'numen-search';
    import * as documents from 'numen-search/documents';
    import * as devalue from 'devalue';
    Object.assign(globalThis, { numen, documents, devalue });`);
  const [browser, server] = await Promise.all([launchChromium(), serve(new Map([['app.js', script]]))]);
  provide('chromium', { endpoint: browser.wsEndpoint(), url: server.url });
  return () => {
    server.close();
    return browser.close();
  };
}
