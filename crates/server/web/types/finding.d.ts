// The parts of the API's replies about services and dialogs that the pages read. /openapi.json is the reference.

export interface Named {
  id: string;
  name: string;
}

export interface Service extends Named {
  description: string;
  url?: string;
  provider?: string;
  kind?: string;
  version?: string;
  auth?: string;
  deprecated?: boolean;
  categories?: string[];
  tags?: string[];
  attributes?: Record<string, string | number | boolean>;
}

export interface ServiceDetails extends Service {
  source: string;
  operations?: Operation[];
  copies: Named[];
  used_together: Named[];
}

export interface Operation {
  name: string;
  description?: string;
  method?: string;
  path?: string;
  inputs?: { name: string; description?: string; required?: boolean }[];
}

export interface Found extends Service {
  why: string[];
  operations: Operation[];
  request?: ReadyRequest;
}

export interface ReadyRequest {
  link?: string;
  curl?: string;
  missing: { name: string; description?: string }[];
}

export interface Question {
  id: string;
  label: string;
  text: string;
}

export interface Answer {
  yes?: string[];
  no?: string[];
  skip?: string[];
  rejected?: string[];
  drop?: string[];
  text?: string;
}

export interface Turn {
  id: string;
  turn: number;
  state: "asking" | "done" | "no_match";
  goal: string;
  match: "good" | "weak" | "none";
  intents: { action: string; object: string }[];
  constraints: { kind: string; text: string }[];
  corrections: { from: string; to: string }[];
  questions: Question[];
  alternates: boolean;
  services: Found[];
  answers: { yes: Question[]; no: Question[]; skip: Question[]; rejected: string[]; drop: string[]; text?: string }[];
  chosen?: string;
  next?: { goal: string }[];
  plan?: { goal: string; services: Named[] }[];
}
