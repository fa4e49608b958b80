import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";

import { queries } from "./api/client";
import { App, startLoading } from "./App";
import { language } from "./i18n";
import "./styles/base.css";
import "./styles/pages.css";
import "./styles/models.css";
import "./styles/files.css";
import "./styles/schema.css";
import "./styles/editor.css";
import "./styles/text.css";
import "./styles/table.css";
import "./styles/panels.css";
import "./styles/team.css";

startLoading();
document.documentElement.lang = language;
createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queries}>
    <App />
  </QueryClientProvider>,
);
