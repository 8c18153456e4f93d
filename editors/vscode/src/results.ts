import { EventEmitter, Uri } from "vscode";

/** The parameters of the `leastcase/status` notification. */
export interface Status {
  uri: string;
  problem: string | null;
  state: "checking" | "done" | "none";
  verdict: string | null;
  score: number | null;
  maxScore: number | null;
  message: string | null;
  counterexample: { input: string; expected: string | null; actual: string | null } | null;
}

/** The latest status of each file. */
export class Results {
  private readonly statuses = new Map<string, Status>();
  private readonly changed = new EventEmitter<Uri>();
  readonly onDidChange = this.changed.event;

  get(file: Uri): Status | undefined {
    return this.statuses.get(file.toString());
  }

  update(status: Status): void {
    // The server and VS Code may escape the same URI differently.
    const file = Uri.parse(status.uri);
    if (status.state === "none") this.statuses.delete(file.toString());
    else this.statuses.set(file.toString(), status);
    this.changed.fire(file);
  }

  clear(): void {
    for (const status of this.statuses.values()) this.update({ ...status, state: "none" });
  }

  dispose(): void {
    this.changed.dispose();
  }
}
