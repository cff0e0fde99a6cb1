/** How a caller follows and stops long work. */
export interface Control {
  signal?: AbortSignal;
  /** `fraction` is negative where the end cannot be foreseen, as with a user's program or the writing of Parquet. */
  onProgress?: (stage: string, fraction: number) => void;
  /** What is known before the work ends: how long a search will take, or how a kernel did that is still being profiled. */
  onForecast?: (forecast: string) => void;
}
