import { count } from "./counting";
import { editor } from "./editor.en";
import { files } from "./files.en";
import { models } from "./models.en";
import { schema } from "./schema.en";
import { team } from "./team.en";
import { workers } from "./workers.en";

export const en = {
  otherLanguage: "中文",
  loading: "Loading…",
  close: "Close",
  cancel: "Cancel",
  retry: "Try again",
  errors: {
    unreachable: "The server cannot be reached.",
    notFound: "There is no such page, or you are not a member of its project.",
    tooLarge: "That is over the limit of 1 GB for one upload. Send it in parts.",
    server: (status: number) => `The server failed (${status}).`,
  },
  session: {
    welcome: "Welcome to EventX",
    firstAdmin: "This site is new. The account that you create now is its admin.",
    setupCode: "Setup code",
    setupCodeHint: "It follows the # in the address that EventX printed when it started.",
    createAdmin: "Create the admin",
    signIn: "Sign in",
    signOut: "Sign out",
    username: "User name",
    password: "Password",
    passwordRule: "At least 8 characters.",
  },
  projects: {
    title: "Projects",
    noneForMember: "You are in no project yet. Ask a manager to add you.",
    new: "New project",
    name: "Name",
    schema: "Schema",
    presets: {
      cec: "CEC: Chinese emergency news",
      ace2005: "ACE 2005: 33 types of news event",
      chfinann: "ChFinAnn: share announcements",
      "duee-fin": "DuEE-Fin: financial news",
      elements: "Event elements: seven tags, five entities",
      causality: "Causality only",
      blank: "Blank: from an import, or by hand",
    },
    create: "Create",
    sample: "Just looking?",
    sampleHint: "The sample has a dozen invented reports. Eight are model-labelled, and four are left for you.",
    openSample: "Try the sample project",
    sampleName: "Sample: invented reports",
    progress: (gold: number, all: number) => `${gold.toLocaleString("en")} gold of ${count(all, "document")}`,
  },
  project: {
    annotate: "Annotate",
    queueEmpty: "No document is waiting for you.",
    goldHint: "Documents that people have finished. Models learn from them, and exports hold them.",
    counts: { documents: "Documents", gold: "Gold", unfinished: "To annotate", suggested: "Pre-annotated" },
  },
  documents: {
    states: { unfinished: "To annotate", review: "To review", gold: "Gold" },
    search: "Search",
    document: "Document",
    reason: "Why it is here in the queue",
    finishedBy: "Finished by",
    imported: "Imported",
    evaluation: "Evaluation set",
    claimedBy: (name: string) => `With ${name}`,
    none: "No documents here.",
    noneYet: "No documents yet. Import some to begin.",
    previous: "Previous",
    next: "Next",
  },
  jobs: {
    kinds: {
      preview: "Preview",
      import: "Import",
      export: "Export",
      train: "Training",
      retrain: "Retraining",
      score: "Scoring",
      suggest: "Suggestions",
      preannotate: "Pre-annotation",
      predict: "Prediction",
      check: "Check of the gold",
      index: "Indexing",
      bulk: "Bulk change",
      release: "Release",
      pack: "Export",
    },
    noWorker: "No worker is running for this job. It starts as soon as an admin starts one.",
    automatic: "automatic",
    left: (seconds: number) =>
      seconds < 90
        ? `${seconds} s left`
        : seconds < 5400
          ? `${Math.round(seconds / 60)} min left`
          : `${(seconds / 3600).toFixed(1)} h left`,
    states: {
      queued: "Waiting its turn",
      running: "Running",
      done: "Done",
      failed: "Failed",
      cancelled: "Cancelled",
    },
    files: (n: number) => count(n, "file"),
    report: (n: number) => `Report (${n.toLocaleString("en")})`,
    download: "Download",
  },
  model: {
    title: "Model",
    none: "No model yet. One is trained as soon as the first document is finished, and learns from each one after it.",
    noneWithGold:
      "No model yet. Train one from the gold under Models, or import texts to annotate and one trains by itself.",
    live: (number: number, name: string, n: number) => `Model ${number} (${name}), trained on ${count(n, "document")}.`,
    scoredOn: (n: number) => `F1 on the ${count(n, "document")} of the evaluation set.`,
    tooFew: "That is too few to rely on.",
    unscored: "It has no score, since no document of the evaluation set is gold yet.",
  },
  members: {
    title: "Members",
    role: "Role",
    roles: { annotator: "Annotator", reviewer: "Reviewer", manager: "Manager" },
    tests: "Test documents to come",
    testsHint: "Gold documents to slip into their queue, one in three, to score them",
    password: "Password, if new",
    add: "Add",
    remove: (name: string) => `Remove ${name}`,
  },
  models,
  schema,
  workers,
  ...team,
  ...files,
  ...editor,
};
