import type { Variant } from "../model.js";

export async function withGzippedSize(variant: Omit<Variant, "gzipped">): Promise<Variant> {
  const stream = new Blob([variant.binary]).stream().pipeThrough(new CompressionStream("gzip"));
  return { ...variant, gzipped: (await new Response(stream).blob()).size };
}
