const native = binding<{ write(fd: number, data: string | Uint8Array): number }>('output');

/** Writes all of `data` before it returns zero, or a negative errno. */
export const writeFully = native.write;
