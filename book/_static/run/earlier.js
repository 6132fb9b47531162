// Which of the blocks above it a run may use. runner.py picks from them by name.
import { BLOCKS } from "../blocks/blocks.js";

export const IS_LAB = Boolean(document.querySelector(".admonition.step"));
export const isEdited = ({ code, original }) => code !== original;

// In a lab, a step that the reader has not touched, or has given up on, is the book's.
const isReaders = (name) =>
  BLOCKS.some((step) => step.name === name && isEdited(step) && !step.ours);

// A solution follows the book's code, and an answer to an exercise sees no other exercise.
export function earlier(block) {
  const above = BLOCKS.slice(0, BLOCKS.indexOf(block));
  return above.flatMap((other) => {
    const { kind, name, solves, original } = other;
    if (kind === "folded" || kind === "shown") return [];
    const exercise = kind === "answer" ? name : solves;
    if (!exercise) return [other];
    if (!IS_LAB && !block.solves) return [];
    if (!block.solves && isReaders(exercise)) return solves ? [] : [other];
    return [solves ? other : { ...other, code: original }];
  });
}
