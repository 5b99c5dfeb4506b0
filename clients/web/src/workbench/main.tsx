import "../styles/tokens.css";
import "../styles/base.css";
import "../ui/controls.css";
import "../ui/surfaces.css";
import "./workbench.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { followTheme } from "../preferences/preferences";
import { ignoreDoubleClicks } from "../ui/doubleClick";
import { followSaves } from "./bench";
import { Workbench } from "./Workbench";

followTheme();
ignoreDoubleClicks();
void followSaves();

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <Workbench />
    </StrictMode>,
  );
}
