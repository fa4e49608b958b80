import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  base: "/static/",
  plugins: [react()],
  // Inlined assets would be data: URLs, which the content security policy refuses.
  build: { outDir: "../annotate/static", emptyOutDir: true, assetsInlineLimit: 0 },
});
