import type { workers as english } from "./workers.en";

export const workers: typeof english = {
  title: "工作进程",
  none: "没有正在运行的工作进程。标注不受影响，但导入、导出和模型任务都会等待。请用“eventx worker”启动。",
  noneFor: (queue) => `没有工作进程处理 ${queue} 队列，其任务会一直等待。请用“eventx worker --queue ${queue}”启动。`,
  brokerDown: "消息队列没有响应，任务无法开始。请检查 CELERY_BROKER_URL，并确认 Redis 正在运行。",
  storageDown: "文件存储没有响应，上传、下载和模型都会失败。请检查 EVENTX_STORAGE。",
  queuesTitle: "队列",
  queues: {
    files: "导入、导出、发布和搜索索引",
    quick: "重新训练和生成建议",
    training: "长时间训练和全部预标注",
  },
  queueHeads: ["队列", "工作进程", "执行中", "等待中", "最长等待"],
  waited: (seconds) => (seconds < 90 ? `${seconds} 秒` : `${Math.round(seconds / 60)} 分钟`),
  processes: "进程",
  workerHeads: ["主机与进程", "队列", "设备", "当前任务"],
  cpu: (cores) => `CPU，${cores} 核`,
  idle: "空闲",
  standingBy: "有任务时自动启动",
  onGpu: "只要有带 GPU 的 training 工作进程在线，长时间训练就交给它。",
  onCpu: "没有工作进程报告 GPU，模型将用 CPU 训练。",
};
