// What a server may want to decide once it has seen a client's hello. The handshake waits.
import { bufferOver } from '../buffer/allocate.ts';
import { codedError, invalidArgType } from '../errors.ts';
import { multipleCallback } from '../streams/errors.ts';
import { decodeProtocols, encodeProtocols } from './alpn.ts';
import { factsToObject } from './certificate.ts';
import { nativeContextOf } from './context.ts';
import { facts, type Hello, sessions } from './native.ts';
import type { TLSSocket } from './socket.ts';
import { TLS } from './state.ts';

type Step = (socket: TLSSocket, hello: Hello, answer: Answer, done: Callback) => void;
interface Answer {
  protocols?: Uint8Array;
  session?: Uint8Array;
  ocspResponse?: Uint8Array;
}

const findSession: Step = (socket, { sessionId, hasTicket }, answer, done) => {
  const accept = (error: unknown, session?: Uint8Array | null) => {
    if (ArrayBuffer.isView(session)) answer.session = session;
    done(error);
  };
  const isAsked = sessionId.length > 0 && !hasTicket;
  if (!isAsked || !socket[TLS].server?.emit('resumeSession', bufferOver(sessionId), accept)) done();
};

const chooseContext: Step = (socket, { serverName }, _answer, done) => {
  const { SNICallback } = socket[TLS].options;
  if (!serverName || !SNICallback) return void done();
  SNICallback.call(socket, serverName, (error: unknown, given: unknown) => {
    if (error || !given) return done(error);
    if (!nativeContextOf(given)) return done(new TypeError('Invalid SNI context'));
    if (!socket.destroyed) socket.setKeyCert(given);
    return done();
  });
};

const chooseProtocol: Step = (socket, hello, answer, done) => {
  const { ALPNCallback } = socket[TLS].options;
  if (!ALPNCallback || hello.protocols.length === 0) return void done();
  const protocols = decodeProtocols(hello.protocols);
  const chosen = ALPNCallback.call(socket, { servername: socket.servername, protocols });
  if (chosen !== undefined && !protocols.includes(chosen as string)) {
    const message = `ALPN callback returned a value (${chosen}) that did not match any of the client's offered protocols (${protocols.join(', ')})`;
    throw codedError(TypeError, 'ERR_TLS_ALPN_CALLBACK_INVALID_RESULT', message);
  }
  answer.protocols = encodeProtocols(chosen === undefined ? [] : [chosen]);
  done();
};

const stapleOcsp: Step = (socket, { requestsOcsp }, answer, done) => {
  const { server, session } = socket[TLS];
  if (!requestsOcsp || !server?.listenerCount('OCSPRequest')) return void done();
  const [own, issuer] = facts.ownChain(session).map((each) => factsToObject(each).raw);
  server.emit('OCSPRequest', own, issuer, (error: unknown, response?: Uint8Array | null) => {
    if (response && !ArrayBuffer.isView(response)) {
      return done(invalidArgType('response', 'Buffer', response));
    }
    answer.ocspResponse = response ?? undefined;
    return done(error);
  });
};

const STEPS = [findSession, chooseContext, chooseProtocol, stapleOcsp];

export function answerHello(socket: TLSSocket): void {
  const { session } = socket[TLS];
  const hello = sessions.hello(session);
  const answer: Answer = {};
  socket.servername = hello.serverName || false;
  const runFrom = (index: number): void => {
    if (index === STEPS.length) {
      sessions.answerHello(session, answer.protocols, answer.session, answer.ocspResponse);
      return;
    }
    let isDone = false;
    STEPS[index](socket, hello, answer, (error) => {
      if (isDone) socket.destroy(multipleCallback());
      else if (error) socket.destroy(error);
      isDone = true;
      if (!socket.destroyed) runFrom(index + 1);
    });
  };
  runFrom(0);
}
