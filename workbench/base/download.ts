/** Something that loads on demand did not arrive. Trying again may help. */
export class DownloadError extends Error {
  override name = "DownloadError";
}

/** By name, which is all of its class that an error keeps on its way out of a worker. */
export const isDownloadError = (error: unknown): boolean =>
  error instanceof Error && error.name === "DownloadError";

/** Engines word a failed download each in their own way, and none says what to do. */
export function downloading<Value>(what: string, work: Promise<Value>): Promise<Value> {
  return work.catch((cause: unknown) => {
    if (isDownloadError(cause)) throw cause;
    throw new DownloadError(`${what} could not be downloaded. Check your connection.`, { cause });
  });
}
