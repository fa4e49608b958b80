import type { components } from "./schema";

type Schemas = components["schemas"];

export type Change = Schemas["ChangeRequest"];
export type Item = Schemas["Item"];
export type Job = Schemas["Job"];
export type LabelType = Schemas["LabelType"];
export type OpenDocument = Schemas["OpenDocument"];
export type Project = Schemas["Project"];
export type Schema = Schemas["Schema"];
export type Translated = Schemas["Translated"];
export type User = Schemas["User"];
export type Work = Schemas["Work"];
export type Kind = Item["kind"];
export type Comment = Schemas["Comment"];
export type Revision = Schemas["Revision"];
export type RunnersUp = Schemas["RunnersUp"];
export type TagView = Schemas["TagView"];
export type Tagging = Schemas["TaggingRequest"];
export type JobDetail = Schemas["JobDetail"];
export type Learning = Schemas["Learning"];
export type Layer = Learning["stored"][number]["layers"][number];
export type Quote = Schemas["Quote"];
export type Version = Schemas["Version"];
export type VersionDetail = Schemas["VersionDetail"];
export type ImportOptions = Schemas["ImportOptionsRequest"];
export type Preview = Schemas["Preview"];
