// Installs OpenSearch from conda-forge, and runs throwaway nodes of it on loopback.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

const VERSION = '3.5.0';
const PREFIX = join(tmpdir(), `numen-opensearch-${VERSION}`);
const HOME = join(PREFIX, 'libexec/opensearch');
/** OpenSearch refuses to run as root, so root runs it as `nobody`. */
const USER = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
const START_TIME = 180_000;

function install() {
  if (existsSync(join(HOME, 'plugins'))) return;
  console.error(`Installing OpenSearch ${VERSION} with micromamba. To use a server of your own, set OPENSEARCH_URL.`);
  const command = [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    PREFIX,
    '--channel',
    'conda-forge',
    `opensearch=${VERSION}`,
  ];
  execFileSync('micromamba', command, { stdio: ['ignore', 2, 2] });
  mkdirSync(join(HOME, 'plugins'));
}

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

function startNode(folder, settings, javaOptions) {
  const config = join(folder, 'config');
  cpSync(join(HOME, 'config'), config, { recursive: true });
  // The stock options write logs beside the installation, which may not be this user's.
  const options = readFileSync(join(config, 'jvm.options'), 'utf8').replace(/^.*logs\/.*$/gm, '');
  writeFileSync(join(config, 'jvm.options'), options);
  const paths = { 'path.data': join(folder, 'data'), 'path.logs': join(folder, 'logs') };
  writeFileSync(join(config, 'opensearch.yml'), JSON.stringify({ ...settings, ...paths }));
  if (USER.uid) execFileSync('chown', ['-R', `${USER.uid}:${USER.gid}`, folder]);
  const env = {
    PATH: process.env.PATH,
    OPENSEARCH_JAVA_HOME: join(PREFIX, 'lib/jvm'),
    OPENSEARCH_PATH_CONF: config,
    OPENSEARCH_TMPDIR: folder,
    OPENSEARCH_JAVA_OPTS: javaOptions,
  };
  const log = join(folder, 'output.log');
  const output = openSync(log, 'w');
  const child = spawn(join(HOME, 'bin/opensearch'), { ...USER, env, cwd: folder, stdio: ['ignore', output, output] });
  const exited = once(child, 'exit');
  const kill = () => {
    child.kill('SIGKILL');
    return exited;
  };
  return { url: `http://127.0.0.1:${settings['http.port']}`, name: settings['node.name'], child, log, kill };
}

async function waitFor(nodes) {
  const health = `${nodes[0].url}/_cluster/health?wait_for_nodes=${nodes.length}&timeout=2s`;
  for (
    const deadline = Date.now() + START_TIME;
    !(await fetch(health).catch(() => undefined))?.ok;
    await setTimeout(500)
  ) {
    const stopped = nodes.find(({ child }) => child.exitCode !== null) ?? (Date.now() > deadline && nodes[0]);
    if (stopped) throw new Error(`OpenSearch did not start:\n${readFileSync(stopped.log, 'utf8').slice(-3000)}`);
  }
}

/** Resolves to `{ nodes, stop }` once the nodes have formed a cluster. Each node has a `url` and a `kill`. */
export async function startCluster(size, settings = {}, javaOptions = '') {
  install();
  const root = mkdtempSync(join(tmpdir(), 'numen-cluster-'));
  chmodSync(root, 0o755);
  const ports = await freePorts(size * 2);
  const names = Array.from({ length: size }, (_, at) => `node${at}`);
  const nodes = names.map((name, at) =>
    startNode(
      join(root, name),
      {
        'node.name': name,
        'network.host': '127.0.0.1',
        'http.port': ports[at],
        'transport.port': ports[size + at],
        'discovery.seed_hosts': ports.slice(size).map((port) => `127.0.0.1:${port}`),
        'cluster.initial_cluster_manager_nodes': names,
        'cluster.routing.allocation.disk.threshold_enabled': false,
        ...settings,
      },
      javaOptions,
    ),
  );
  process.once('exit', () => nodes.map(({ kill }) => kill()));
  const stop = async () => {
    await Promise.all(nodes.map(({ kill }) => kill()));
    rmSync(root, { recursive: true, force: true });
  };
  await waitFor(nodes).catch((error) => stop().then(() => Promise.reject(error)));
  return { nodes, stop };
}
