import { count } from "./counting";

export const workers = {
  title: "Workers",
  none: "No worker is running. People can annotate, but imports, exports and models wait. Start one with “eventx worker”.",
  noneFor: (queue: string) =>
    `No worker takes ${queue} jobs, so they wait. Start one with “eventx worker --queue ${queue}”.`,
  brokerDown: "The broker does not answer, so no job starts. Check CELERY_BROKER_URL, and that Redis is running.",
  storageDown: "The storage does not answer, so uploads, downloads and models fail. Check EVENTX_STORAGE.",
  queuesTitle: "Queues",
  queues: {
    files: "imports, exports, releases and the search index",
    quick: "retraining and suggestions",
    training: "long trainings, and pre-annotating everything",
  },
  queueHeads: ["Queue", "Workers", "Running", "Waiting", "Longest wait"],
  waited: (seconds: number) => (seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`),
  processes: "Processes",
  workerHeads: ["Machine and process", "Queue", "Device", "Doing"],
  cpu: (cores: number) => `CPU, ${count(cores, "core")}`,
  idle: "Idle",
  standingBy: "Starts with its first job",
  onGpu: "Long trainings go to a training worker with a GPU while one is up.",
  onCpu: "No worker reports a GPU, so models train on a CPU.",
};
