import "./styles/tokens.css";
import "./styles/base.css";
import "./ui/controls.css";
import "./ui/surfaces.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./app/App";
import { guardSearch } from "./matchmaking/search";
import { prepareForOffline } from "./offline/prepare";
import { followTheme } from "./preferences/preferences";
import { ignoreDoubleClicks } from "./ui/doubleClick";

followTheme();
ignoreDoubleClicks();
guardSearch();
prepareForOffline();

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <App />
    </StrictMode>,
  );
}
