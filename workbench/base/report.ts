/** Reports the share of a job that is done, from 0 to 1. */
export type Report = (done: number) => void;
