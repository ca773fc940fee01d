// The parts of the API's replies about a user that the pages read.

export interface Preferences {
  grades: { service: string; name: string; grade: number }[];
  note?: string;
  attributes: { attribute: string; best: string; weight: number; text: string }[];
  rules: { text: string }[];
  user_type?: string;
  user_types: string[];
  stated: Record<string, { best: string; weight: number } | undefined>;
  unavailable: string[];
}

export interface Profile {
  interests: string[];
  tasks: { label: string }[];
}

export interface UserData {
  events: {
    time?: string;
    goal?: string;
    service?: string;
    context?: { city?: string; place?: string; device?: string };
  }[];
  dialogs: unknown[];
}
