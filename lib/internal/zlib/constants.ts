// `zlib.constants` and `zlib.codes`: the numbers of zlib, Brotli and zstd.

/** Numbers the space-separated `names` from `first`. A dash skips a number. */
function numbered(prefix: string, first: number, names: string, step = 1): Record<string, number> {
  const entries = names.split(' ').map((name, index) => [name, first + index * step] as const);
  return Object.fromEntries(
    entries.filter(([name]) => name !== '-').map(([name, value]) => [prefix + name, value]),
  );
}

const results = {
  ...numbered('Z_', 0, 'OK STREAM_END NEED_DICT'),
  ...numbered('Z_', -1, 'ERRNO STREAM_ERROR DATA_ERROR MEM_ERROR BUF_ERROR VERSION_ERROR', -1),
};

const zstdErrors = {
  ...numbered('ZSTD_error_', 0, 'no_error GENERIC'),
  ...numbered(
    'ZSTD_error_',
    10,
    'prefix_unknown version_unsupported frameParameter_unsupported frameParameter_windowTooLarge',
    2,
  ),
  ...numbered('ZSTD_error_', 20, 'corruption_detected checksum_wrong literals_headerWrong', 2),
  ...numbered('ZSTD_error_dictionary', 30, '_corrupted _wrong Creation_failed', 2),
  ...numbered('ZSTD_error_parameter_', 40, 'unsupported combination_unsupported outOfBound'),
  ...numbered(
    'ZSTD_error_',
    44,
    'tableLog_tooLarge maxSymbolValue_tooLarge maxSymbolValue_tooSmall stabilityCondition_notRespected',
    2,
  ),
  ...numbered(
    'ZSTD_error_',
    60,
    'stage_wrong init_missing memory_allocation workSpace_tooSmall',
    2,
  ),
  ...numbered('ZSTD_error_', 70, 'dstSize_tooSmall srcSize_wrong dstBuffer_null', 2),
  ...numbered('ZSTD_error_noForwardProgress_', 80, 'destFull inputEmpty', 2),
};

const namesOf = (numbers: Record<string, number>): Record<number, string> =>
  Object.fromEntries(Object.entries(numbers).map(([name, value]) => [value, name]));

export const codes: Record<string, unknown> = Object.freeze({ ...results, ...namesOf(results) });
export const zstdErrorNames = namesOf(zstdErrors);

export const constants: Readonly<Record<string, number>> = Object.freeze(
  Object.assign(Object.create(null), {
    ...numbered('Z_', 0, 'NO_FLUSH PARTIAL_FLUSH SYNC_FLUSH FULL_FLUSH FINISH BLOCK'),
    ...results,
    ...numbered('Z_', -1, 'DEFAULT_COMPRESSION NO_COMPRESSION BEST_SPEED'),
    Z_BEST_COMPRESSION: 9,
    ...numbered('Z_', 0, 'DEFAULT_STRATEGY FILTERED HUFFMAN_ONLY RLE FIXED'),
    ZLIB_VERNUM: 0x1320,
    ...numbered('', 1, 'DEFLATE INFLATE GZIP GUNZIP DEFLATERAW INFLATERAW UNZIP'),
    ...numbered('', 8, 'BROTLI_DECODE BROTLI_ENCODE ZSTD_COMPRESS ZSTD_DECOMPRESS'),
    ...{ Z_MIN_WINDOWBITS: 8, Z_MAX_WINDOWBITS: 15, Z_DEFAULT_WINDOWBITS: 15 },
    ...{ Z_MIN_CHUNK: 64, Z_MAX_CHUNK: Infinity, Z_DEFAULT_CHUNK: 16 * 1024 },
    ...{ Z_MIN_MEMLEVEL: 1, Z_MAX_MEMLEVEL: 9, Z_DEFAULT_MEMLEVEL: 8 },
    ...{ Z_MIN_LEVEL: -1, Z_MAX_LEVEL: 9, Z_DEFAULT_LEVEL: -1 },

    ...numbered('BROTLI_OPERATION_', 0, 'PROCESS FLUSH FINISH EMIT_METADATA'),
    ...numbered(
      'BROTLI_PARAM_',
      0,
      'MODE QUALITY LGWIN LGBLOCK DISABLE_LITERAL_CONTEXT_MODELING SIZE_HINT',
    ),
    ...numbered('BROTLI_PARAM_', 6, 'LARGE_WINDOW NPOSTFIX NDIRECT'),
    ...numbered('BROTLI_MODE_', 0, 'GENERIC TEXT FONT'),
    ...{ BROTLI_DEFAULT_MODE: 0, BROTLI_DEFAULT_QUALITY: 11, BROTLI_DEFAULT_WINDOW: 22 },
    ...{ BROTLI_MIN_QUALITY: 0, BROTLI_MAX_QUALITY: 11 },
    ...{ BROTLI_MIN_WINDOW_BITS: 10, BROTLI_MAX_WINDOW_BITS: 24, BROTLI_LARGE_MAX_WINDOW_BITS: 30 },
    ...{ BROTLI_MIN_INPUT_BLOCK_BITS: 16, BROTLI_MAX_INPUT_BLOCK_BITS: 24 },
    ...numbered('BROTLI_DECODER_RESULT_', 0, 'ERROR SUCCESS NEEDS_MORE_INPUT NEEDS_MORE_OUTPUT'),
    ...numbered('BROTLI_DECODER_PARAM_', 0, 'DISABLE_RING_BUFFER_REALLOCATION LARGE_WINDOW'),
    ...numbered('BROTLI_DECODER_', 0, 'NO_ERROR SUCCESS NEEDS_MORE_INPUT NEEDS_MORE_OUTPUT'),
    ...numbered(
      'BROTLI_DECODER_ERROR_FORMAT_',
      -1,
      'EXUBERANT_NIBBLE RESERVED EXUBERANT_META_NIBBLE SIMPLE_HUFFMAN_ALPHABET ' +
        'SIMPLE_HUFFMAN_SAME CL_SPACE HUFFMAN_SPACE CONTEXT_MAP_REPEAT BLOCK_LENGTH_1 ' +
        'BLOCK_LENGTH_2 TRANSFORM DICTIONARY WINDOW_BITS PADDING_1 PADDING_2 DISTANCE',
      -1,
    ),
    ...numbered(
      'BROTLI_DECODER_ERROR_',
      -19,
      'DICTIONARY_NOT_SET INVALID_ARGUMENTS ALLOC_CONTEXT_MODES ALLOC_TREE_GROUPS - - ' +
        'ALLOC_CONTEXT_MAP ALLOC_RING_BUFFER_1 ALLOC_RING_BUFFER_2 - - ' +
        'ALLOC_BLOCK_TYPE_TREES UNREACHABLE',
      -1,
    ),

    ...numbered('ZSTD_e_', 0, 'continue flush end'),
    ...numbered('ZSTD_', 1, 'fast dfast greedy lazy lazy2 btlazy2 btopt btultra btultra2'),
    ...numbered(
      'ZSTD_c_',
      100,
      'compressionLevel windowLog hashLog chainLog searchLog minMatch targetLength strategy',
    ),
    ...numbered(
      'ZSTD_c_',
      160,
      'enableLongDistanceMatching ldmHashLog ldmMinMatch ldmBucketSizeLog ldmHashRateLog',
    ),
    ...numbered('ZSTD_c_', 200, 'contentSizeFlag checksumFlag dictIDFlag'),
    ...numbered('ZSTD_c_', 400, 'nbWorkers jobSize overlapLog'),
    ZSTD_d_windowLogMax: 100,
    ZSTD_CLEVEL_DEFAULT: 3,
    ...zstdErrors,
  }),
);
