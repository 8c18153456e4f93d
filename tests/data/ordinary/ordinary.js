// What ordinary programs do with Node's standard library. Prints each check that fails, then "done".
const children = require('child_process');
const { once } = require('events');
const fs = require('fs');
const net = require('net');
const os = require('os');
const { Worker } = require('worker_threads');

const checks = {
  copy() {
    fs.mkdirSync('a/b', { recursive: true });
    fs.writeFileSync('a/b/file', 'words');
    fs.chmodSync('a/b/file', 0o640);
    fs.copyFileSync('a/b/file', 'copy');
    fs.cpSync('a', 'c', { recursive: true, preserveTimestamps: true });
    return (fs.statSync('copy').mode & 0o777) === 0o640 && fs.existsSync('c/b/file');
  },
  async promises() {
    await fs.promises.truncate('copy', 2);
    await fs.promises.utimes('copy', 1, 2);
    await fs.promises.rename('copy', 'c/copy');
    await fs.promises.rm('a', { recursive: true });
    return (await fs.promises.stat('c/copy')).mtimeMs === 2000;
  },
  temporary: () => fs.statSync(fs.mkdtempSync(`${os.tmpdir()}/a`)).isDirectory(),
  async watch() {
    const watcher = fs.watch('c');
    fs.writeFileSync('c/new', '');
    const [, name] = await once(watcher, 'change');
    watcher.close();
    return name === 'new';
  },
  user: () => os.userInfo().username && os.homedir() && os.hostname(),
  machine: () => os.cpus().length && os.totalmem() && os.uptime() && process.memoryUsage().rss,
  async children() {
    const child = children.spawn('sleep', ['5'], { detached: true });
    child.kill();
    const [, signal] = await once(child, 'exit');
    return signal === 'SIGTERM' && children.execSync('echo a').toString() === 'a\n';
  },
  async worker() {
    const worker = new Worker("require('worker_threads').parentPort.postMessage(7)", { eval: true });
    return (await once(worker, 'message'))[0] === 7;
  },
  async socket() {
    const server = net.createServer((client) => client.end('hello')).listen('socket');
    const [heard] = await once(net.connect('socket'), 'data');
    server.close();
    return heard.toString() === 'hello';
  },
  crypto: () => require('crypto').randomUUID() && new Intl.NumberFormat('en').format(1000) === '1,000',
  host: async () => (await require('dns').promises.lookup('localhost', 4)).address === '127.0.0.1',
};

(async () => {
  for (const [name, check] of Object.entries(checks)) {
    try {
      if (!(await check())) console.log(name);
    } catch (error) {
      console.log(name, error.message);
    }
  }
  console.log('done');
  process.exit();
})();
