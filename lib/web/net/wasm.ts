// Compiling WebAssembly from a `Response`. https://webassembly.github.io/spec/web-api/

interface Reply {
  ok: boolean;
  headers: { get(name: string): string | null };
  arrayBuffer(): Promise<ArrayBuffer>;
}

type Compiler = Record<'compile' | 'instantiate', Callback>;

async function bytesOf(source: Reply | Promise<Reply>): Promise<ArrayBuffer> {
  const response = await source;
  if (response.ok && response.headers.get('content-type') === 'application/wasm')
    return response.arrayBuffer();
  throw new TypeError('WebAssembly needs a successful response of type application/wasm.');
}

/** The engine adds `WebAssembly` to a context as it starts, so a snapshot cannot hold these. */
export function defineStreamingCompilers(): void {
  const compiler: Compiler = Reflect.get(globalThis, 'WebAssembly');
  const { compile, instantiate } = compiler;
  Object.assign(compiler, {
    compileStreaming: async (source: Reply) => compile(await bytesOf(source)),
    instantiateStreaming: async (source: Reply, imports?: object) =>
      instantiate(await bytesOf(source), imports),
  });
}
