import { access, readdir } from "node:fs/promises";
import { dirname, join } from "node:path";

/** Whether `path` or a folder above it has a `problems/` with a problem in it. */
export async function isInCourse(path: string): Promise<boolean> {
  const problems = join(path, "problems");
  try {
    const ids = await readdir(problems);
    await Promise.any(ids.map((id) => access(join(problems, id, "problem.toml"))));
    return true;
  } catch {
    return dirname(path) !== path && isInCourse(dirname(path));
  }
}
