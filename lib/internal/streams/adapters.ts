// The conversions between kinds of stream, which most programs never load.

export const webToNode = () =>
  load<typeof import('../web-streams/to-node.ts')>('../web-streams/to-node.ts');
export const nodeToWeb = () =>
  load<typeof import('../web-streams/from-node.ts')>('../web-streams/from-node.ts');
export const anyToDuplex = () => load<typeof import('./duplex-from.ts')>('./duplex-from.ts');
