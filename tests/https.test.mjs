// https, tls and fetch against real Node, each as the other's server.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { test } from 'node:test';
import { bucle, execute, folderWith, root } from './support/run.mjs';

const program = (name) => path.join(root, 'tests/support/https', name);

function makeCertificates(cwd) {
  const make = (name, ...more) => {
    const fixed = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2'.split(' ');
    const own = ['-subj', `/CN=${name}`, '-keyout', `${name}.key`, '-out', `${name}.pem`];
    execFileSync('openssl', [...fixed, ...own, ...more], { cwd, stdio: 'pipe' });
  };
  const issued = ['-CA', 'authority.pem', '-CAkey', 'authority.key'];
  make('authority');
  make('stranger');
  make('client', ...issued);
  make('server', ...issued, '-addext', 'subjectAltName=DNS:server.test,IP:127.0.0.1');
  make('other', ...issued, '-addext', 'subjectAltName=DNS:*.other.test');
}

const answer = (changes) => ({ size: 0, client: false, name: false, alpn: false, ...changes });
const UNTRUSTED = 'SELF_SIGNED_CERT_IN_CHAIN';
const WRONG_NAME = 'ERR_TLS_CERT_ALTNAME_INVALID';

const whateverTheDefaultRoots = {
  trusted: answer({ size: 3_000_000, name: 'server.test' }),
  oldVersion: answer(),
  wrongName: WRONG_NAME,
  otherAuthority: UNTRUSTED,
  pinned: 'NOT_THE_PINNED_ONE',
  withCertificate: answer({ client: 'client' }),
  overSocket: ['DNS:*.other.test', 'authority'],
  overDuplex: ['DNS:*.other.test', 'authority'],
};

for (const [title, server, client] of [
  ["bucle's client with Node's server", process.execPath, bucle],
  ["Node's client with bucle's server", bucle, process.execPath],
]) {
  test(title, async (t) => {
    const cwd = folderWith(t);
    makeCertificates(cwd);
    const serving = spawn(server, [program('server.cjs')], { cwd, stdio: ['pipe', 'pipe', 2] });
    t.after(() => serving.stdin.end());
    const [port] = await once(serving.stdout, 'data');
    const outcomes = async (NODE_EXTRA_CA_CERTS) => {
      const args = [program('client.cjs'), `${port}`];
      const { stdout, stderr } = await execute(client, args, { cwd, env: { NODE_EXTRA_CA_CERTS } });
      assert.equal(stderr, '');
      return JSON.parse(stdout);
    };

    assert.deepEqual(await outcomes(''), {
      ...whateverTheDefaultRoots,
      byDefault: UNTRUSTED,
      fetch: UNTRUSTED,
      fetchWrongName: UNTRUSTED,
    });
    assert.deepEqual(await outcomes(path.join(cwd, 'authority.pem')), {
      ...whateverTheDefaultRoots,
      byDefault: answer(),
      fetch: answer({ size: 3_000_000, alpn: 'http/1.1' }),
      fetchWrongName: WRONG_NAME,
    });
  });
}
