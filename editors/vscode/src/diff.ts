import { basename } from "node:path";
import {
  commands,
  Disposable,
  EventEmitter,
  TabInputTextDiff,
  Uri,
  window,
  workspace,
} from "vscode";
import type { Results } from "./results";

const SCHEME = "leastcase";
const SIDES = ["expected", "actual"] as const;

function sideOf(file: Uri, side: (typeof SIDES)[number]): Uri {
  return Uri.from({ scheme: SCHEME, path: `/${side}`, query: file.toString() });
}

/** The file being edited, or the one whose outputs are being compared. */
export function activeFile(): Uri | undefined {
  const uri = window.activeTextEditor?.document.uri;
  if (uri?.scheme === SCHEME) return Uri.parse(uri.query);
  return uri?.scheme === "file" ? uri : undefined;
}

export async function showDiff(results: Results, file: Uri): Promise<void> {
  const name = basename(file.path);
  const status = results.get(file);
  if (!status?.counterexample) {
    const why =
      status?.state === "checking" ? "is still being checked" : "has no failing input to compare";
    void window.showInformationMessage(`${name} ${why}.`);
    return;
  }
  const title = `${name}: expected ↔ actual`;
  await commands.executeCommand(
    "vscode.diff",
    sideOf(file, "expected"),
    sideOf(file, "actual"),
    title,
  );
}

/** Serves both sides as read-only documents, which follow each new result. */
export function provideDiffs(results: Results): Disposable {
  const changed = new EventEmitter<Uri>();
  return Disposable.from(
    changed,
    workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent(uri) {
        const found = results.get(Uri.parse(uri.query))?.counterexample;
        return (uri.path === "/expected" ? found?.expected : found?.actual) ?? "";
      },
    }),
    results.onDidChange((file) => {
      const status = results.get(file);
      if (status?.state === "checking") return;
      for (const side of SIDES) changed.fire(sideOf(file, side));
      if (status && !status.counterexample) closeDiff(file);
    }),
  );
}

function closeDiff(file: Uri): void {
  const actual = sideOf(file, "actual").toString();
  const stale = window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(
      ({ input }) => input instanceof TabInputTextDiff && input.modified.toString() === actual,
    );
  void window.tabGroups.close(stale);
}
