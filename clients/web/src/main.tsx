import "./styles/tokens.css";
import "./styles/base.css";
import "./ui/controls.css";
import "./ui/surfaces.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./app/App";
import { prepareForOffline } from "./offline/prepare";
import { followTheme } from "./preferences/preferences";

followTheme();
prepareForOffline();

const root = document.getElementById("root");
if (root) {
  createRoot(root).render(
    <StrictMode>
      <App />
    </StrictMode>,
  );
}
