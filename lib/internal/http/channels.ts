// Where tracing tools hear of HTTP.
import { channel } from '../diagnostics/channel.ts';
import { debuglog } from '../util/debuglog.ts';

export const debug = debuglog('http');

export const channels = {
  requestStart: channel('http.server.request.start'),
  responseCreated: channel('http.server.response.created'),
  responseFinish: channel('http.server.response.finish'),
  clientRequestCreated: channel('http.client.request.created'),
  clientRequestStart: channel('http.client.request.start'),
  clientRequestError: channel('http.client.request.error'),
  clientResponseFinish: channel('http.client.response.finish'),
};
