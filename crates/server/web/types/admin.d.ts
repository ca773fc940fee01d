// The parts of the admin API's replies that the console reads.

export interface Job {
  id: string;
  kind: string;
  state: "running" | "succeeded" | "failed";
  progress: { stage: string; done: number; total: number };
  result?: unknown;
  error?: string;
  updated: string;
}

export interface Key {
  id: string;
  name: string;
  role: string;
  groups: string[];
  created: string;
}

export interface Insights {
  dialogs: number;
  chosen: number;
  given_up: number;
  unmatched: number;
  under_way: number;
  success_rate: number | null;
  mean_taps: number | null;
  taps: { chosen: number; given_up: number }[];
  days: { date: string; dialogs: number; chosen: number }[];
  stumbling_blocks: { label: string; given_up: number }[];
  unmet: { goal: string; dialogs: number; weak: number; wordings: string[] }[];
  truncated: boolean;
}

export interface Source {
  name: string;
  kind: string;
  location: string;
  services: number;
  refresh_seconds?: number;
  synced?: string;
  warning?: string;
}

export interface ImportSummary {
  source: string;
  dry_run: boolean;
  added: number;
  changed: number;
  unchanged: number;
  removed: number;
  events?: { stored: number; repeated: number; refused: number };
  warnings: { file: string; position?: string; message: string }[];
  unlisted_warnings: number;
}

export interface CatalogPage {
  total: number;
  services: { id: string; name: string; description: string; categories: string[]; source: string }[];
}

export interface Topic {
  id: string;
  label: string;
  question: string;
  origin: string;
  synonyms: string[];
  sources: string[];
  goals: string[];
  fields: { caption: string }[];
  services: number;
  children: number;
  edited: boolean;
}

export interface TopicEdit {
  topic: string;
  was: string;
  label: string | null;
  question: string | null;
  hidden: boolean;
  parent: string | null;
  merge_into: string | null;
  applies: boolean;
}

export interface GoalOntology {
  id: string;
  goal: string;
  topics: number;
  linked: number;
  sites: string[];
  updated: string;
}

export interface MiningReport {
  goal: string;
  ontology?: string;
  sites: { source: string; pages: number; topics: number; problem?: string }[];
  topics: { label: string; parent: string | null }[];
}

export interface Models {
  serving: number | null;
  versions: ModelVersion[];
}

export interface ModelVersion {
  version: number;
  created: string;
  events: number;
  serving: boolean;
  parts: ModelPart[];
}

export interface ModelPart {
  name: string;
  message: string;
  examples: number;
  metric?: string;
  score?: number;
  current_score?: number;
  weights: { feature: string; weight: number }[];
  importance: { group: string; importance: number }[];
}

/** The names of the measures differ from graph to graph. */
export interface Graph {
  nodes: ({ id: string; label: string } & Record<string, number>)[];
  edges: ({ from: string; to: string; contexts?: Record<string, number> } & Record<string, number>)[];
}
