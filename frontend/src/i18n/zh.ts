import { number } from "./counting";
import { editor } from "./editor.zh";
import { files } from "./files.zh";
import { models } from "./models.zh";
import { schema } from "./schema.zh";
import { team } from "./team.zh";
import { workers } from "./workers.zh";
import type { en } from "./en";

export const zh: typeof en = {
  otherLanguage: "English",
  loading: "加载中…",
  close: "关闭",
  cancel: "取消",
  retry: "重试",
  errors: {
    unreachable: "无法连接服务器。",
    notFound: "页面不存在，或你不是该项目的成员。",
    tooLarge: "单次上传不能超过 1 GB，请分批上传。",
    server: (status) => `服务器出错（${status}）。`,
  },
  session: {
    welcome: "欢迎使用 EventX",
    firstAdmin: "本站刚刚建立，现在创建的账号即为站点管理员。",
    setupCode: "设置码",
    setupCodeHint: "即 EventX 启动时所显示地址中 # 后面的部分。",
    createAdmin: "创建管理员",
    signIn: "登录",
    signOut: "退出",
    username: "用户名",
    password: "密码",
    passwordRule: "至少 8 个字符。",
  },
  projects: {
    title: "项目",
    noneForMember: "你还没有加入任何项目，请联系项目管理员。",
    new: "新建项目",
    name: "名称",
    schema: "标注体系",
    presets: {
      cec: "CEC：中文突发事件",
      ace2005: "ACE 2005：33 类新闻事件",
      chfinann: "ChFinAnn：股权公告",
      "duee-fin": "DuEE-Fin：金融新闻",
      elements: "事件要素：七类要素、五类实体",
      causality: "仅因果关系",
      blank: "空白：由导入推断或手工建立",
    },
    create: "创建",
    sample: "想先看看？",
    sampleHint: "示例项目有十二篇虚构的新闻，其中八篇由模型标注，四篇留给你试用。",
    openSample: "试用示例项目",
    sampleName: "示例：虚构的新闻",
    progress: (gold, all) => `共 ${number(all)} 篇，金标 ${number(gold)} 篇`,
  },
  project: {
    annotate: "开始标注",
    queueEmpty: "目前没有可分配给你的文档。",
    goldHint: "人工标注完成的文档，用于训练模型和导出。",
    counts: { documents: "文档", gold: "金标", unfinished: "待标注", suggested: "已预标注" },
  },
  documents: {
    states: { unfinished: "待标注", review: "待审核", gold: "金标" },
    search: "搜索名称和正文",
    document: "文档",
    reason: "排在此处的原因",
    finishedBy: "完成人",
    imported: "导入",
    evaluation: "评测集",
    claimedBy: (name) => `${name} 标注中`,
    none: "这里没有文档。",
    noneYet: "还没有文档，请先导入。",
    previous: "上一页",
    next: "下一页",
  },
  jobs: {
    kinds: {
      preview: "预览",
      import: "导入",
      export: "导出",
      train: "训练",
      retrain: "重新训练",
      score: "评分",
      suggest: "生成建议",
      preannotate: "预标注",
      predict: "预测",
      check: "检查金标",
      index: "建立索引",
      bulk: "批量修改",
      release: "发布",
      pack: "导出",
    },
    noWorker: "没有工作进程可执行此任务。管理员启动工作进程后，任务即会开始。",
    automatic: "自动",
    left: (seconds) =>
      seconds < 90
        ? `剩余 ${seconds} 秒`
        : seconds < 5400
          ? `剩余 ${Math.round(seconds / 60)} 分钟`
          : `剩余 ${(seconds / 3600).toFixed(1)} 小时`,
    states: { queued: "排队中", running: "进行中", done: "已完成", failed: "失败", cancelled: "已取消" },
    files: (n) => `${number(n)} 个文件`,
    report: (n) => `报告（${number(n)} 条）`,
    download: "下载",
  },
  model: {
    title: "模型",
    none: "还没有模型。完成第一篇文档后会自动训练，此后每完成一篇都会继续学习。",
    noneWithGold: "还没有模型。可在“模型”页用金标训练；导入待标注的文本后也会自动训练。",
    live: (version, name, n) => `模型 ${version}（${name}），学习了 ${number(n)} 篇文档。`,
    scoredOn: (n) => `评测集 ${number(n)} 篇文档上的 F1。`,
    tooFew: "文档太少，分数仅供参考。",
    unscored: "评测集中还没有金标，因此暂无分数。",
  },
  members: {
    title: "成员",
    role: "角色",
    roles: { annotator: "标注员", reviewer: "审核员", manager: "项目管理员" },
    tests: "待测篇数",
    testsHint: "混入其队列（每三篇一篇）用于评分的金标文档数",
    password: "密码（仅新账号）",
    add: "添加",
    remove: (name) => `移除 ${name}`,
  },
  models,
  schema,
  workers,
  ...team,
  ...files,
  ...editor,
};
