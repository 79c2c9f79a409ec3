import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

// The built files are committed, so their names hold no hash.
export default defineConfig({
  base: "/static/",
  plugins: [react()],
  resolve: { preserveSymlinks: true },
  build: {
    outDir: "../project/tieout/studio/static",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    cssTarget: ["chrome123", "firefox120", "safari17.5"], // for light-dark()
    license: { fileName: "LICENSES.md" },
    reportCompressedSize: false,
    rolldownOptions: {
      output: {
        entryFileNames: "studio.js",
        chunkFileNames: "[name].js",
        assetFileNames: "[name][extname]",
      },
    },
  },
});
