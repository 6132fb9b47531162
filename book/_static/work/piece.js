// One piece of saved work, shown away from the block or the question that it was for.
import { make, quietButton } from "../page/make.js";
import { save } from "./store.js";

export function piece({ page, name, title, code, typed }) {
  const text = make("pre", { translate: false }, String(code ?? typed ?? ""));
  const forget = () => confirm("Delete this piece of your work?") && save(name, null, page);
  const buttons = make(
    "p",
    { className: "buttons" },
    quietButton("Select", () => getSelection().selectAllChildren(text)),
    quietButton("Delete", forget),
  );
  return make("div", { className: "piece" }, make("p", {}, String(title ?? "")), text, buttons);
}
