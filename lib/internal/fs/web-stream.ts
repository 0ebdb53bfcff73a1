// `FileHandle.readableWebStream`.
import { type ReadableByteStreamController, ReadableStream } from '../web-streams/core.ts';
import type { FileHandle } from './file-handle.ts';

type Controller = ReadableByteStreamController;

export function streamOf(handle: FileHandle, autoClose: boolean): object {
  let ended = false;
  let reading = false;
  const release = async () => {
    ended = true;
    if (autoClose) await handle.close();
  };
  const end = (controller: Controller) => {
    if (ended) return;
    ended = true;
    controller.close();
    controller.byobRequest?.respond(0);
  };
  return new ReadableStream({
    type: 'bytes',
    autoAllocateChunkSize: 16384,
    start(controller: Controller) {
      handle.once('close', () => reading || end(controller));
    },
    async pull(controller: Controller) {
      const request = controller.byobRequest!;
      reading = true;
      const { bytesRead } = await handle.read(request.view!);
      reading = false;
      if (ended) return;
      if (bytesRead > 0) request.respond(bytesRead);
      if (bytesRead > 0 && handle.fd !== -1) return;
      end(controller);
      await release();
    },
    cancel: release,
  });
}
